import type { EditBase, FileChange } from '../../../shared/contract/agents.ts'
import { fail } from '../../../shared/errors.ts'
import { contentOf } from '../../diff/file-diff.ts'
import { addBlob, type Entry, MODE, type NewBlobs, type Objects, overlay } from '../../git/objects.ts'
import { resultOf, sameEntry, snapshotOf } from '../../git/trees.ts'
import type { Gate, AgentHead } from '../gate.ts'
import { requestAdvice } from '../review/advice.ts'
import { findVersion } from '../store/history.ts'
import { resolveChanges } from './changes.ts'
import { assertReviewable, review, localisedIntent } from './draft.ts'
import { stashDiskEdit } from './outside.ts'
import { rebaseFile } from './rebase.ts'
import { type Draft, objectsOf, ownBlobs, type ProposalRecord, type ProposedFile, saveRecord } from './record.ts'
import { assertPending, withProposal } from './refresh.ts'

interface Edit {
  id: string
  changes: FileChange[]
  /** By path, what the editor was opened on. */
  bases?: Record<string, EditBase>
  sides?: Record<string, 'current' | 'proposed'>
  intent?: string
}

interface Editing {
  gate: Gate
  agent: AgentHead
  record: ProposalRecord
  objects: Objects
  /** The proposal's own content, and all that the edit adds. */
  blobs: NewBlobs
}

interface EditedFiles {
  deltas: ProposedFile[]
  /** The proposal's files that changed where the edit did, while the editor was open. */
  overtaken: ProposedFile[]
  /** The proposal's files whose conflicts were settled by dropping some of their text. */
  declined: ProposedFile[]
}

/**
 * The owner's edit of a proposal. The changes are made to the proposal's result. Whatever they displace without the
 * owner having deleted it by hand is kept as a proposal of its own.
 */
export async function editProposal(gate: Gate, edit: Edit): Promise<ProposalRecord> {
  const edited = await withProposal(gate, edit.id, async (record, agent) => {
    const isPending = record.status === 'pending'
    if (!edit.bases || edit.sides) assertPending(record)
    const blobs = ownBlobs(gate, record.id)
    const editing = { gate, agent, record, blobs, objects: overlay(objectsOf(gate, record), { blobs }) }
    const files = await editFiles(editing, edit)
    const intent = edit.intent ?? record.intent
    if (isPending)
      return saveEdit(editing, files, {
        intent,
        byOwner: edit.changes.length > 0 || Object.keys(edit.sides ?? {}).length > 0,
      })
    const draft: Draft = { kind: 'change', intent, proposedBy: 'owner', author: 'owner', deltas: files.deltas }
    return saveRecord(gate, assertReviewable(await review(gate, agent, draft, blobs)), blobs)
  })
  void requestAdvice(gate, edited)
  return edited
}

async function editFiles(editing: Editing, { changes, bases = {}, sides = {} }: Edit): Promise<EditedFiles> {
  const { agent, record, objects, blobs } = editing
  const files = new Map((record.status === 'pending' ? record.deltas : []).map((delta) => [delta.path, delta]))
  const result = await resultOf(agent.files, [...files.values()], objects)
  const edited: Omit<EditedFiles, 'deltas'> = { overtaken: [], declined: [] }
  for (const [path, after] of await resolveChanges(result, changes, blobs, [...files.keys()])) {
    const current = files.get(path)
    const base = Object.hasOwn(bases, path) ? bases[path] : undefined
    const written = { path, before: await agent.files.file(path), after }
    const { file, overtakes } = base ? await mergeWithLatest(editing, written, base, current) : { file: written }
    files.set(path, file)
    if (current && overtakes) edited.overtaken.push(current)
    else if (current?.conflict && (await dropsText(objects, current, file.after))) edited.declined.push(current)
  }
  for (const [path, side] of Object.entries(sides)) {
    const file = files.get(path)
    if (!file?.conflict) throw fail('conflict', 'gate.errors.changedSinceShown')
    files.set(path, { path, before: file.before, after: side === 'current' ? file.before : file.after })
    if (side === 'current') edited.declined.push(file)
  }
  return { ...edited, deltas: [...files.values()].filter(({ before, after }) => !sameEntry(before, after)) }
}

/** Merges what an editor wrote with the commits made, and with what the proposal has become, since it was opened. */
async function mergeWithLatest(
  { gate, agent, record, objects, blobs }: Editing,
  { path, after }: ProposedFile,
  base: EditBase,
  current: ProposedFile | undefined,
): Promise<{ file: ProposedFile; overtakes?: boolean }> {
  const mode = (current?.after ?? after)?.mode ?? MODE.file
  const opened = base.text === undefined ? undefined : { mode, oid: addBlob(blobs, Buffer.from(base.text)) }
  const version = await snapshotOf(objects, (await findVersion(gate, agent, base.commit)).commit)
  // Once the proposal is applied, the text that was opened is part of the agent.
  const before = record.status === 'applied' ? opened : await version.file(path)
  const committed = await agent.files.file(path)
  const onto = (entry: Entry | undefined, file: Omit<ProposedFile, 'path'>): Promise<ProposedFile> =>
    rebaseFile({ path, ...file }, entry, objects, blobs)

  const file = await onto(committed, { before, after })
  if (!current || sameEntry(current.after, opened)) return { file }
  const unedited = await onto(committed, { before, after: opened })
  if (sameEntry(current.after, unedited.after)) return { file }
  const both = await onto(current.after, { before: unedited.after, after: file.after })
  const isClean = [file, current, unedited, both].every(({ conflict }) => !conflict)
  return isClean ? { file: { ...file, after: both.after } } : { file, overtakes: true }
}

/** Whether a line that a conflicting file added is missing from its resolution. */
async function dropsText(objects: Objects, file: ProposedFile, resolution: Entry | undefined): Promise<boolean> {
  const linesOf = async (entry: Entry | undefined): Promise<Set<string>> =>
    new Set((await contentOf(objects, entry))?.toString('latin1').split(/\r?\n/))
  const added = (await linesOf(file.after)).difference(await linesOf(file.conflict?.base))
  return !added.isSubsetOf(await linesOf(resolution))
}

async function saveEdit(
  { gate, agent, record, blobs }: Editing,
  { deltas, overtaken, declined }: EditedFiles,
  { intent, byOwner }: { intent: string; byOwner: boolean },
): Promise<ProposalRecord> {
  const rejected = { status: 'rejected', decidedAt: new Date().toISOString() } as const
  async function splitOff(key: 'overtaken' | 'declined', files: ProposedFile[]): Promise<ProposalRecord> {
    const { proposedBy, author, imported } = record
    const kind = record.kind === 'outside' ? 'outside' : 'change'
    const title = await localisedIntent(gate, `gate.intents.${key}`, { intent: record.intent })
    return review(gate, agent, { kind, intent: title, proposedBy, author, imported, deltas: files }, blobs)
  }

  // An edited rollback no longer returns to a version.
  const kind = record.kind === 'rollback' && byOwner ? 'change' : record.kind
  const undoes = kind === 'change' ? undefined : record.undoes
  const draft = { ...record, kind, undoes, author: byOwner ? 'owner' : record.author, deltas, intent } satisfies Draft
  // An edit that leaves nothing turns the proposal down, which keeps its content.
  const next =
    deltas.length > 0 ? assertReviewable(await review(gate, agent, draft, blobs)) : { ...record, ...rejected }
  const others: ProposalRecord[] = []
  if (deltas.length > 0 && overtaken.length > 0) others.push(await splitOff('overtaken', overtaken))
  // History holds whatever an undo would have brought back.
  if (deltas.length > 0 && declined.length > 0 && !record.undoes) {
    others.push({ ...(await splitOff('declined', declined)), ...rejected })
  }
  for (const other of others) saveRecord(gate, other, blobs)
  if (!record.diskPath) return saveRecord(gate, next, blobs)
  return stashDiskEdit(gate, agent, { onDisk: record.deltas, record: next, added: blobs })
}
