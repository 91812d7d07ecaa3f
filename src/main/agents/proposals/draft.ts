import { randomBytes } from 'node:crypto'
import { fail, PrenticeError } from '../../../shared/errors.ts'
import { type PhraseKey, type PhraseValues, phrase } from '../../../shared/i18n/phrase.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { Gate, AgentHead } from '../gate.ts'
import { type NewBlobs, overlay } from '../../git/objects.ts'
import { isAdvisedOn } from '../review/advice.ts'
import { analyse } from '../review/analyse.ts'
import { type Draft, objectsOf, type ProposalRecord } from './record.ts'

const MAX_LINE_LENGTH = 500
const NAMED_FILES = 3

/** A user's or a model's text as one line without secrets or control characters, for a commit message or a receipt. */
export function oneLine(gate: Gate, text: string): string {
  const line = gate.deps.secrets
    .redact(text)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim()
  return line.slice(0, MAX_LINE_LENGTH).toWellFormed()
}

/** A proposal's title, written by the app. It is stored as text, so it is put in the owner's present language. */
export function localisedIntent(gate: Gate, key: PhraseKey, values?: PhraseValues): Promise<string> {
  return inOwnersLanguage(gate.deps, phrase(key, values))
}

export function nameFiles(paths: string[]): string {
  const more = paths.length - NAMED_FILES
  return paths.slice(0, NAMED_FILES).join(', ') + (more > 0 ? ` (+${more})` : '')
}

/** Analyses a new draft, or a stored proposal that has changed, against the agent as it is now. It stores nothing. */
export async function review(
  gate: Gate,
  agent: AgentHead,
  draft: Draft & Partial<ProposalRecord>,
  added: NewBlobs,
): Promise<ProposalRecord> {
  const identity = { id: draft.id ?? randomBytes(6).toString('hex'), agentId: agent.repo.id }
  const reviewed = await analyse(gate, agent, draft, overlay(objectsOf(gate, identity), { blobs: added }))
  const wantsAdvice =
    (draft.kind === 'change' || draft.kind === 'outside') &&
    reviewed.changes.some((file) => isAdvisedOn(file) && file.linesAdded > 0)
  const isObsolete = draft.deltas.length === 0
  return {
    createdAt: new Date().toISOString(),
    ...draft,
    ...identity,
    ...reviewed,
    intent: oneLine(gate, draft.intent),
    impact: draft.impact && oneLine(gate, draft.impact),
    baseCommit: agent.commit,
    status: isObsolete ? 'obsolete' : 'pending',
    decidedAt: isObsolete ? new Date().toISOString() : undefined,
    advice: (reviewed.hash === draft.hash && draft.advice) || { state: wantsAdvice ? 'waiting' : 'none' },
  }
}

/** Refuses a change that could never be applied. A conflict can be resolved, so it may wait. */
export function assertReviewable(record: ProposalRecord): ProposalRecord {
  if (record.status === 'obsolete') throw fail('conflict', 'gate.errors.alreadyThere')
  const problem = record.problems.find(({ key }) => key !== 'gate.errors.conflict')
  if (problem) throw new PrenticeError(problem)
  return record
}
