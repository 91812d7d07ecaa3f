import { z } from 'zod'
import type { FileChange } from '../../shared/contract/agents.ts'
import { failureOf } from '../../shared/errors.ts'
import { badArguments, defineTool } from '../base/define-tool.ts'
import type { Tool, ToolResult } from '../base/tool.ts'
import { MAX_LISTED_PATHS } from './current-files.ts'
import type { Gate } from './gate.ts'
import type { ProposalRecord } from './proposals/record.ts'
import { pageOfHistory, versionLine, withHistory } from './store/history.ts'

const HISTORY_LENGTH = 30

const changeSchema = z.object({
  path: z.string().describe("Relative to the agent's folder"),
  content: z.string().nullish().describe('The whole new file'),
  old_text: z.string().nullish().describe('Text that occurs once in the file'),
  new_text: z.string().nullish(),
  append: z.string().nullish().describe('Lines to add at the end'),
  delete: z.boolean().nullish(),
})

/** Models often fill the fields that they do not mean with null or an empty text. */
function changeOf(change: z.output<typeof changeSchema>): FileChange {
  const { path, content, old_text, new_text, append, delete: remove } = change
  if ([remove, old_text, content, append].filter(Boolean).length <= 1) {
    if (append) return { path, append }
    if (remove) return { path, delete: true }
    if (old_text && typeof new_text === 'string') return { path, old_text, new_text }
    if (typeof content === 'string' && !old_text && !new_text) return { path, content }
  }
  throw badArguments(
    'update_agent',
    `for ${path}, give either content, or old_text and new_text, or append, or delete: true`,
  )
}

function resultOf({ id, risk, status, deltas, analysis, problems }: ProposalRecord): ToolResult {
  const state =
    status === 'applied'
      ? 'It was applied at once, as the owner allows for memory.'
      : 'It waits for review, and nothing has changed yet. You will be told the outcome.'
  const files = deltas.slice(0, MAX_LISTED_PATHS).map(({ path }) => path)
  const notes = [...problems, ...analysis.warnings].map(({ text }) => `\nNote: ${text}`).join('')
  return {
    text: `Proposal ${id} (${risk} risk): ${files.join(', ')}. ${state}${notes}`,
    card: { kind: 'proposal', proposalId: id },
  }
}

/** A change that a protection blocks gets a card, which tells the owner why and how to make it themselves. */
function explainBlocked(error: unknown, agentId: string, intent?: string): ToolResult {
  const { key, values, text } = failureOf(error)
  if (key !== 'gate.errors.blocked') throw error
  const { path, place, reason } = values as Record<'path' | 'place' | 'reason', string>
  return { text, isError: true, card: { kind: 'protected', agentId, intent, path, place, reason } }
}

export function selfUpdateTools(gate: Gate): Tool[] {
  const proposing = (): Promise<typeof import('./proposals/propose.ts')> => import('./proposals/propose.ts')
  return [
    defineTool({
      name: 'update_agent',
      isForParent: true,
      description:
        "Propose a change to your own files. It takes effect only after the user's review, and you will be told the outcome. For each file give old_text and new_text, or append, or content, or delete.",
      input: z.object({
        intent: z.string().min(1).describe('One sentence on what changes'),
        impact: z.string().nullish().describe('One sentence on what the user will notice'),
        changes: z.array(changeSchema).min(1),
      }),
      async run({ intent, impact, changes }, { agent, chatId, messageId }) {
        const request = {
          agentId: agent.id,
          baseCommit: agent.commit,
          intent,
          impact: impact ?? undefined,
          chatId,
          messageId,
        }
        const proposed = (await proposing()).propose(gate, {
          ...request,
          changes: changes.map(changeOf),
          proposedBy: 'agent',
        })
        return proposed.then(resultOf, (error) => explainBlocked(error, agent.id, gate.deps.secrets.redact(intent)))
      },
    }),
    defineTool({
      name: 'agent_history',
      isForParent: true,
      description: 'List your versions, newest first.',
      input: z.object({ before: z.string().nullish().describe('A version, to list the older ones') }),
      async run({ before }, { agent }) {
        const page = { before: before || undefined, limit: HISTORY_LENGTH }
        const { versions, hasMore } = await withHistory(gate, agent.id, (settled) => pageOfHistory(gate, settled, page))
        return { text: versions.map(versionLine).join('\n') + (hasMore ? '\nThere are older versions.' : '') }
      },
    }),
    defineTool({
      name: 'rollback_agent',
      isForParent: true,
      description:
        "Propose returning to a version, which takes back all later changes. It waits for the user's review.",
      input: z.object({
        commit: z.string().min(1),
        undo_only: z.boolean().nullish().describe("Take back only that version's own change, and keep the later ones"),
      }),
      async run({ commit, undo_only }, { agent, chatId, messageId }) {
        const reversal = {
          kind: undo_only ? 'undo' : 'rollback',
          commit,
          proposedBy: 'agent',
          chatId,
          messageId,
        } as const
        const proposed = (await proposing()).proposeReversal(gate, agent.id, reversal)
        return proposed.then(resultOf, (error) => explainBlocked(error, agent.id))
      },
    }),
  ]
}
