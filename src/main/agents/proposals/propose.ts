import type { FileChange } from '../../../shared/contract/agents.ts'
import type { Role } from '../../../shared/contract/method.ts'
import { fail } from '../../../shared/errors.ts'
import type { Gate, AgentHead } from '../gate.ts'
import { type NewBlobs, overlay } from '../../git/objects.ts'
import { type Delta, sameEntry, type Snapshot, snapshotOf } from '../../git/trees.ts'
import { MAX_PENDING } from '../limits.ts'
import { routineNameOf } from '../paths.ts'
import { requestAdvice } from '../review/advice.ts'
import { areaOf } from '../review/risk.ts'
import type { Agents, ChangeRequest } from '../service.ts'
import { withAgent } from '../store/heads.ts'
import { findVersion, withHistory } from '../store/history.ts'
import { readText } from '../version.ts'
import { resolveChanges } from './changes.ts'
import { commitProposal } from './commit.ts'
import { assertReviewable, nameFiles, review, localisedIntent } from './draft.ts'
import { rebase } from './rebase.ts'
import { countPending, type Draft, type ProposalRecord, saveRecord } from './record.ts'
import { draftReversal, type Reversal } from './undo.ts'

async function deltasFrom(base: Snapshot, changes: FileChange[], added: NewBlobs): Promise<Delta[]> {
  const deltas = []
  for (const [path, after] of await resolveChanges(base, changes, added)) {
    deltas.push({ path, before: await base.file(path), after })
  }
  return deltas.filter(({ before, after }) => !sameEntry(before, after))
}

function assertBelowPendingLimit(gate: Gate, agentId: string, role: Role): void {
  const count = countPending(gate, agentId)
  if (role !== 'owner' && count >= MAX_PENDING) throw fail('conflict', 'gate.errors.tooManyPending', { count })
}

/** A routine's subagents and its shell propose under its chat's id too. */
function isFromRoutine(gate: Gate, { chatId, proposedBy }: Pick<Draft, 'chatId' | 'proposedBy'>): boolean {
  return proposedBy === 'agent' && chatId !== undefined && gate.deps.routines().isRunningIn(chatId)
}

async function saveDraft(gate: Gate, agent: AgentHead, draft: Draft, added: NewBlobs): Promise<ProposalRecord> {
  if (isFromRoutine(gate, draft) && draft.deltas.some(({ path }) => areaOf(path) === 'routines')) {
    throw fail('forbidden', 'routines.errors.fromRoutine')
  }
  assertBelowPendingLimit(gate, agent.repo.id, draft.proposedBy)
  return saveRecord(gate, assertReviewable(await review(gate, agent, draft, added)), added)
}

export async function propose(gate: Gate, request: ChangeRequest): Promise<ProposalRecord> {
  const { agentId, changes, baseCommit, impact, proposedBy, chatId, messageId, imported } = request
  const record = await withAgent(gate, agentId, async (agent) => {
    const { objects } = agent.repo
    const added: NewBlobs = new Map()
    const isBehind = baseCommit !== undefined && baseCommit !== agent.commit
    const base = isBehind ? await snapshotOf(objects, (await findVersion(gate, agent, baseCommit)).commit) : agent.files
    const deltas = await rebase(
      await deltasFrom(base, changes, added),
      agent.files,
      overlay(objects, { blobs: added }),
      added,
    )
    const intent = request.intent?.trim() || (await intentOf(gate, deltas))
    const draft: Draft = {
      kind: 'change',
      intent,
      impact,
      proposedBy,
      author: proposedBy,
      chatId,
      messageId,
      imported,
      deltas,
    }
    const kept = await saveDraft(gate, agent, draft, added)
    const mayApply = !request.alwaysReview && !isFromRoutine(gate, kept) && canAutoApply(gate, kept)
    return mayApply ? commitProposal(gate, agent, kept, 'automatic') : kept
  })
  void requestAdvice(gate, record)
  return record
}

function canAutoApply(gate: Gate, { proposedBy, risk, problems, deltas, analysis, chatId }: ProposalRecord): boolean {
  // Memory is read in every other chat.
  if (chatId !== undefined && gate.deps.isPrivateChat(chatId)) return false
  const isPlainMemory = risk === 'low' && deltas.every(({ path }) => areaOf(path) === 'memory')
  const isClean = problems.length === 0 && analysis.warnings.length === 0
  return proposedBy === 'agent' && isPlainMemory && isClean && gate.deps.settings.get().autoApplyMemory
}

export function proposeReversal(gate: Gate, agentId: string, reversal: Reversal): Promise<ProposalRecord> {
  return withHistory(gate, agentId, async (agent) => {
    const added: NewBlobs = new Map()
    return saveDraft(gate, agent, await draftReversal(gate, agent, reversal, added), added)
  })
}

export function commitSwitch(
  gate: Gate,
  agentId: string,
  { intent, path, rewrite }: Parameters<Agents['commitSwitch']>[1],
  approval: 'switch' | 'setup' = 'switch',
): Promise<{ commit: string }> {
  return withAgent(gate, agentId, async (agent) => {
    const added: NewBlobs = new Map()
    const deltas = await deltasFrom(agent.files, [{ path, content: rewrite(await readText(agent.files, path)) }], added)
    if (deltas.length === 0) return { commit: agent.commit }
    const record = await saveDraft(
      gate,
      agent,
      { kind: 'change', intent, proposedBy: 'owner', author: 'owner', deltas },
      added,
    )
    return { commit: (await commitProposal(gate, agent, record, approval)).commit as string }
  })
}

/** The title of a change whose proposer gave it none. */
function intentOf(gate: Gate, deltas: Delta[]): Promise<string> {
  const paths = deltas.map(({ path }) => path)
  const verb = deltas.every(({ after }) => !after) ? 'delete' : deltas.every(({ before }) => !before) ? 'add' : 'edit'
  const [name, ...others] = paths.map(routineNameOf)
  return name && others.length === 0
    ? localisedIntent(gate, `gate.intents.routine.${verb}`, { name })
    : localisedIntent(gate, `gate.intents.${verb}`, { files: nameFiles(paths) })
}
