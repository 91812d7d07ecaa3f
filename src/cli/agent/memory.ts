import type { FactChange, ListedFact } from '../../shared/contract/memory.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { timeText } from '../terminal.ts'

const ALL = 100_000

interface MemoryOptions {
  pin?: boolean
  unpin?: boolean
  forget?: boolean
  edit?: string
}

function changeOf({ pin, unpin, forget, edit }: MemoryOptions): FactChange['change'] | undefined {
  if (edit !== undefined) return { text: edit }
  if (forget) return { forget }
  return pin || unpin ? { pinned: !unpin } : undefined
}

export async function memory({ app, terminal, args, options, agentId }: Invocation<MemoryOptions>): Promise<void> {
  const query = args.join(' ')
  const ask = async (): Promise<ListedFact[]> => (await app.api.agents.facts({ agentId, query, limit: ALL })).facts
  let facts = await ask()
  const { paint, t } = terminal
  const change = changeOf(options)
  if (!change) {
    while (facts.some(({ version }) => !version)) facts = await ask()
    terminal.result(facts, () =>
      facts
        .map(({ text, pinned, version }) =>
          [
            version && paint('dim', timeText(Date.parse(version.time))),
            pinned && '📌',
            paint('reset', text),
            version?.chatId && paint('cyan', version.chatId),
          ]
            .filter(Boolean)
            .join('  '),
        )
        .join('\n'),
    )
    if (facts.length === 0) terminal.notice(t(query ? 'common.noMatches' : 'recall.memory.empty'))
    return
  }
  const exact = facts.filter(({ text }) => text === query)
  const meant = exact.length > 0 ? exact : facts
  const [fact] = meant
  if (!fact || meant.length > 1) throw fail('invalid', 'recall.memory.notOne', { count: meant.length })
  const done = await app.api.agents.changeFact({ agentId, fact, change })
  terminal.result(done, () => t('recall.memory.changed', { commit: done.commit.slice(0, 7) }))
}
