import type { AgentFile, ChangedFile, FileDiff, Proposal, ProposalFile } from '../../shared/contract/agents.ts'
import { fail, PrenticeError } from '../../shared/errors.ts'
import { compareFile, compareFiles, contentOf, summaryOf, unifiedDiff } from '../diff/file-diff.ts'
import { pathMatcher, rulesOf } from './formats/rules.ts'
import type { Gate } from './gate.ts'
import { MODE, overlay } from '../git/objects.ts'
import { EMPTY_TREE, resultOf, Snapshot, snapshotOf } from '../git/trees.ts'
import { createPathResolver } from './paths.ts'
import { mergeFile } from './proposals/rebase.ts'
import { objectsOf, ownBlobs, type ProposalRecord, viewOf } from './proposals/record.ts'
import { assertPending, withProposal } from './proposals/refresh.ts'
import { sectionsNamed } from './formats/sections.ts'
import { protectionOf } from './review/protections.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import { withAgent } from './store/heads.ts'
import { findVersion, withHistory } from './store/history.ts'
import { textOf } from '../text/decode.ts'
import { loadVersion } from './version.ts'

interface Range {
  agentId: string
  from?: string
  to: string
}

/** The current version, or the one in history that `start` names. */
export function openVersion(gate: Gate, agentId: string, start?: string): Promise<{ commit: string; files: Snapshot }> {
  if (start === undefined) return withAgent(gate, agentId, (agent) => agent)
  return withHistory(gate, agentId, async (agent) => {
    const { commit } = await findVersion(gate, agent, start)
    return { commit, files: await snapshotOf(agent.repo.objects, commit) }
  })
}

export async function readFile(
  gate: Gate,
  input: { agentId: string; path: string; commit?: string },
): Promise<AgentFile> {
  const { commit, files } = await openVersion(gate, input.agentId, input.commit)
  const path = await createPathResolver(files)(input.path)
  const entry = await files.file(path)
  const bytes = await contentOf(files.objects, entry)
  if (!bytes) throw fail('not-found', 'gate.errors.noSuchFile', { path })
  const rules = (await rulesOf(files, gate.deps.language())).rules.filter((rule) => pathMatcher(rule.path)(path))
  const protections = rules.map((rule) => protectionOf(rule, path))
  const text = textOf(bytes)
  return {
    path,
    commit,
    text,
    bytes: bytes.length,
    executable: entry?.mode === MODE.program,
    protections,
    protectedParts: [
      ...new Set(protections.flatMap(({ section }) => (section ? partsNamed(path, text, section) : []))),
    ],
  }
}

/** A rule names a section by the start of its heading, and the default rules do so in each language. */
function partsNamed(path: string, text: string | undefined, section: string): string[] {
  if (!path.endsWith('.md')) return [section]
  return sectionsNamed(text ?? '', section).map((part) => part.text.replace(/^[#\s]+|\n[^]*/g, ''))
}

function openRange(gate: Gate, { agentId, from, to }: Range): Promise<[Snapshot, Snapshot]> {
  return withHistory(gate, agentId, async (agent) => {
    const { objects } = agent.repo
    const end = await findVersion(gate, agent, to)
    const start = from === undefined ? end.parent : (await findVersion(gate, agent, from)).commit
    return [
      start ? await snapshotOf(objects, start) : new Snapshot(objects, EMPTY_TREE),
      await snapshotOf(objects, end.commit),
    ]
  })
}

export async function compareVersions(gate: Gate, range: Range): Promise<ChangedFile[]> {
  const [before, after] = await openRange(gate, range)
  return (await compareFiles(after.objects, await before.diffTo(after))).map(summaryOf)
}

export async function compareVersionsOfFile(
  gate: Gate,
  { path, ...range }: Range & { path: string },
): Promise<FileDiff> {
  const [from, to] = await openRange(gate, range)
  const [before, after] = [await from.file(path), await to.file(path)]
  if (!before && !after) throw fail('not-found', 'gate.errors.noSuchFile', { path })
  return (await compareFile(to.objects, { path, before, after })).diff
}

export async function proposedFile(gate: Gate, record: ProposalRecord, path: string): Promise<ProposalFile> {
  const delta = record.deltas.find((one) => one.path === path)
  if (!delta) throw fail('not-found', 'gate.errors.noSuchFile', { path })
  const objects = objectsOf(gate, record)
  const merged = delta.conflict && (await mergeFile(objects, path, [delta.conflict.base, delta.before, delta.after]))
  const { diff } = await compareFile(objects, delta)
  return { ...diff, merged: merged?.text, base: { commit: record.baseCommit, text: diff.after } }
}

export async function proposedDiff(gate: Gate, record: ProposalRecord): Promise<Proposal & { diff: string }> {
  const changes = await compareFiles(objectsOf(gate, record), record.deltas)
  return { ...viewOf(record), diff: changes.map((change) => unifiedDiff(change)).join('') }
}

export function proposedVersion(gate: Gate, id: string): Promise<AgentVersion> {
  return withProposal(gate, id, async (record, agent) => {
    assertPending(record)
    if (record.problems[0]) throw new PrenticeError(record.problems[0])
    // Its content is read now, so that the version stays whole if the proposal is edited meanwhile.
    const result = await resultOf(
      agent.files,
      record.deltas,
      overlay(agent.repo.objects, { blobs: ownBlobs(gate, id) }),
    )
    return loadVersion(agent.repo, result.root.oid, result)
  })
}
