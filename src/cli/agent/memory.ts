import type { FactChange } from '../../shared/contract/memory.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { timeText } from '../terminal.ts'

const ALL = 100_000

export interface MemoryOptions {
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
  const { facts } = await app.api.agents.facts({ agentId, query, limit: ALL })
  const { paint, t } = terminal
  const change = changeOf(options)
  if (!change) {
    terminal.result(facts, () =>
      facts
        .map(({ text, pinned, version: { time, chatId } }) =>
          [
            paint('dim', timeText(Date.parse(time))),
            pinned && '📌',
            paint('reset', text),
            chatId && paint('cyan', chatId),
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
