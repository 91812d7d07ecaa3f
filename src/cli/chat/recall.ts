import { createInterface } from 'node:readline'
import { excerptText } from '../../main/storage/search-text.ts'
import type { SearchHit } from '../../shared/contract/chats.ts'
import type { Invocation } from '../action.ts'
import { stdinText } from '../stdin.ts'
import { printHits } from './sessions.ts'

const MAX_QUESTION_CHARS = 1000

const jsonOf = (hits: SearchHit[]): object[] =>
  hits.map(({ chatId, title, excerpt, messageId }) => ({ chatId, title, excerpt: excerptText(excerpt), messageId }))

export async function recall({ app, terminal, args, options, agentId }: Invocation<{ limit?: number }>): Promise<void> {
  const ask = (question: string): Promise<SearchHit[]> =>
    app.api.chats.recall({
      query: question.slice(0, MAX_QUESTION_CHARS),
      agentId,
      limit: options.limit,
    })
  if (args.join(' ') !== '-') {
    const hits = await ask(args.join(' '))
    return printHits(terminal, hits, jsonOf(hits))
  }
  for await (const line of createInterface({ input: stdinText(), crlfDelay: Infinity })) {
    process.stdout.write(`${JSON.stringify(jsonOf(await ask(line)))}\n`)
  }
}
