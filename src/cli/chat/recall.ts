import { excerptText } from '../../main/storage/search-text.ts'
import type { SearchHit } from '../../shared/contract/chats.ts'
import type { Invocation } from '../action.ts'
import { answerEachLine } from '../stdin.ts'
import { printHits } from './sessions.ts'

const MAX_QUESTION_CHARS = 1000

const jsonOf = (hits: SearchHit[]): object[] =>
  hits.map(({ chatId, title, excerpt, messageId }) => ({ chatId, title, excerpt: excerptText(excerpt), messageId }))

export async function recall({ app, terminal, args, options, agentId }: Invocation<{ limit?: number }>): Promise<void> {
  const ask = (text: string): Promise<SearchHit[]> =>
    app.api.chats.recall({
      query: text.slice(0, MAX_QUESTION_CHARS),
      agentId,
      limit: options.limit,
    })
  const question = args.join(' ')
  if (question === '-') return answerEachLine((line) => ask(line).then(jsonOf))
  const hits = await ask(question)
  printHits(terminal, hits, jsonOf(hits))
}
