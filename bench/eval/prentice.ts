import { join } from 'node:path'
import type { Api, createApp } from '../../src/main/app.ts'
import type { TurnResult } from '../../src/shared/contract/chats.ts'
import type { Agent } from './agent.ts'
import type { Job } from './job.ts'

/** No job needs half as many, and a small model that is lost would otherwise take fifty. */
export const STEP_LIMIT = 8
const AGENT = { agentId: 'default' }

export function prentice(open: typeof createApp): Agent {
  return {
    name: 'Prentice',
    canDo: () => true,
    async attempt(job, { home, cwd, env, maxOutputTokens, effort, signal }) {
      const app = open({ home: join(home, '.prentice'), userHome: home, cwd, env, locale: 'en' })
      const { api } = app
      try {
        await api.settings.update({ stepLimit: STEP_LIMIT, maxOutputTokens })
        if (job.taught) await teach(api, job.taught)
        const { id: chatId } = await api.chats.create({ cwd })
        if (effort) await api.chats.update({ chatId, effort })
        signal.addEventListener('abort', () => void api.chats.stop({ chatId }).catch(() => undefined))

        const turns: TurnResult[] = []
        for (const text of job.messages) {
          if (signal.aborted) break
          turns.push(await api.chats.run({ chatId, text, allow: ['files', 'shell'], attended: false }))
          // An answer would prove nothing if the compaction before it had failed.
          if (turns.at(-1)?.ending.reason === 'failed') break
        }
        const last = turns.at(-1)
        const isWhole = turns.length === job.messages.length
        const transcript = turns.flatMap(({ messages }) => messages)
        const { totals } = await api.chats.get({ chatId })
        return {
          answer: isWhole ? (last?.text ?? '') : '',
          calls: last?.messages.flatMap((message) => (message.role === 'tool' ? message.toolName : [])) ?? [],
          proposed: await proposedFiles(api),
          requests: transcript.filter((m) => m.role === 'assistant' || (m.role === 'system' && m.kind === 'summary'))
            .length,
          afresh: totals.inputTokens - totals.cachedTokens,
          trouble: troubleOf(last),
          transcript,
        }
      } finally {
        await app.close()
      }
    },
  }
}

function troubleOf(turn: TurnResult | undefined): string | undefined {
  if (turn?.ending.reason === 'failed') return turn.ending.failure.text
  return turn?.ending.reason === 'done' ? undefined : turn?.ending.reason
}

async function teach(api: Api, { intent, path, line }: NonNullable<Job['taught']>): Promise<void> {
  const { text } = await api.agents.file({ ...AGENT, path })
  const { id, hash } = await api.agents.propose({ ...AGENT, intent, changes: [{ path, content: `${text}${line}\n` }] })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
}

/** A proposal that could not be applied counts for nothing. */
async function proposedFiles(api: Api): Promise<Record<string, string>> {
  const proposed: Record<string, string> = {}
  for (const { id, files, analysis } of await api.agents.pending(AGENT)) {
    if (analysis.problems.length > 0) continue
    for (const path of files) proposed[path] = (await api.agents.proposalFile({ id, path })).after ?? ''
  }
  return proposed
}
