import { join } from 'node:path'
import { failureOf } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import type { Gate, AgentHead } from '../gate.ts'
import { checkout } from '../repository/checkout.ts'
import { diskEdits, readFromDisk } from '../repository/disk-edits.ts'
import { asStored } from '../repository/line-endings.ts'
import { statIfThere } from '../../git/files.ts'
import { addBlob, type NewBlobs } from '../../git/objects.ts'
import type { Delta } from '../../git/trees.ts'
import { skillFolderOf } from '../paths.ts'
import { assertChangeFits, tooLarge } from './changes.ts'
import { nameFiles, review, localisedIntent } from './draft.ts'
import { type Draft, type ProposalRecord, pendingRecords, saveRecord } from './record.ts'

/** With more edited skills or files than this in one folder, the folder is one change. */
const MAX_SEPARATE_EDITS = 20

/** Reads edits from the disk into `added`, so that nothing is lost when the files are replaced. */
export async function captureEdits(gate: Gate, agent: AgentHead, edits: Delta[], added: NewBlobs): Promise<Draft> {
  const pace = createPacer()
  const deltas: Delta[] = []
  let total = 0
  for (const { path, before, after } of edits) {
    await pace()
    const file = join(agent.repo.dir, path)
    const read = after && readFromDisk(file)
    const bytes = read && asStored(agent.repo, read, [after.oid])
    if (after && !bytes && statIfThere(file)) throw tooLarge(path)
    total += bytes?.length ?? 0
    assertChangeFits(edits.length, total)
    deltas.push({ path, before, after: after && bytes && { mode: after.mode, oid: addBlob(added, bytes) } })
  }
  return { ...(await describe(gate, edits)), deltas }
}

async function describe(gate: Gate, edits: Delta[]): Promise<Draft> {
  const files = nameFiles([...new Set(edits.map(({ path }) => skillFolderOf(path) ?? path))])
  const intent = await localisedIntent(gate, 'gate.intents.outside', { files })
  return { kind: 'outside', intent, proposedBy: 'owner', author: 'owner', deltas: [] }
}

function groupEdits(edits: Delta[]): Map<string, Delta[]> {
  const unitOf = ({ path }: Delta): string => skillFolderOf(path) ?? path
  const folders = Map.groupBy(edits, ({ path }) => path.split('/', 1)[0] as string)
  return new Map(
    [...folders].flatMap(([folder, group]): [string, Delta[]][] => {
      const units = Map.groupBy(group, unitOf)
      return units.size > MAX_SEPARATE_EDITS ? [[folder, group]] : [...units]
    }),
  )
}

/** Keeps one pending proposal for each file or skill that is edited on disk. Its id outlasts further edits. */
export async function syncDiskEdits(gate: Gate, agent: AgentHead): Promise<void> {
  const known = new Map(
    pendingRecords(gate, agent.repo.id).flatMap((one) => (one.diskPath ? [[one.diskPath, one]] : [])),
  )
  const signature = (deltas: Delta[]): string =>
    deltas.map(({ path, after }) => `${path} ${after?.mode} ${after?.oid}`).join()
  for (const [diskPath, edits] of groupEdits(await diskEdits(agent.repo, agent.files, ['']))) {
    const record = known.get(diskPath)
    known.delete(diskPath)
    if (record?.baseCommit === agent.commit && signature(record.deltas) === signature(edits)) continue
    const added: NewBlobs = new Map()
    const captured = await captureEdits(gate, agent, edits, added).catch(failureOf)
    if ('deltas' in captured) {
      saveRecord(gate, await review(gate, agent, { ...record, ...captured, diskPath }, added), added)
    } else if (record?.problems[0]?.text !== captured.text) {
      // An edit that is too large to store can be neither adopted nor discarded, but the owner must still see it.
      const empty = await review(gate, agent, { ...record, ...(await describe(gate, edits)), diskPath }, added)
      saveRecord(gate, { ...empty, status: 'pending', risk: 'high', decidedAt: undefined, problems: [captured] })
    }
  }
  for (const gone of known.values()) {
    saveRecord(gate, { ...gone, status: 'obsolete', diskPath: undefined, deltas: [], changes: [] })
  }
}

/** Stores an edit from the disk in its proposal, and only then restores the committed files over it. */
export async function stashDiskEdit(
  gate: Gate,
  agent: AgentHead,
  { onDisk, record, added }: { onDisk: Delta[]; record: ProposalRecord; added?: NewBlobs },
): Promise<ProposalRecord> {
  const saved = saveRecord(gate, { ...record, diskPath: undefined }, added)
  await checkout(
    agent.repo,
    agent.files,
    onDisk.map(({ path, after }) => [path, after ? [after.oid] : []]),
  )
  return saved
}
