import { join } from 'node:path'
import type { Version } from '../../../shared/contract/agents.ts'
import { fail } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import type { Gate, AgentHead } from '../gate.ts'
import { readIfThere } from '../../git/files.ts'
import { APP_AUTHOR, type Commit, type Entry, type Objects } from '../../git/objects.ts'
import { sameEntry } from '../../git/trees.ts'
import { withAgent } from './heads.ts'

const MAX_LISTED = 50
const SUGGESTED = 10
/** More new commits than this are read with `readMany`. */
const FEW_COMMITS = 100
const MAX_SUMMARY_LENGTH = 500

type Row = Record<string, string | number | null> & { seq: number; parents: string }

const VERSIONS = `SELECT v.seq, v.commit_id AS "commit", v.summary, v.time, v.author, v.risk, v.proposed_by AS proposedBy,
  v.parents, p.id AS proposalId, p.chat_id AS chatId, p.message_id AS messageId
  FROM agent_versions v LEFT JOIN proposals p ON p.commit_id = v.commit_id AND p.agent_id = v.agent_id WHERE v.agent_id = ?`
const GRAPH = 'SELECT commit_id AS oid, parents FROM agent_versions WHERE agent_id = ? ORDER BY seq DESC'

function versionOf({ seq: _seq, parents, ...row }: Row): Version {
  const known = Object.entries({ ...row, parent: parents.split(' ')[0] || null }).filter(([, value]) => value !== null)
  return Object.fromEntries(known) as unknown as Version
}

function latest(gate: Gate, agentId: string, limit: number, below = Number.MAX_SAFE_INTEGER): Row[] {
  return gate.sql<Row>(`${VERSIONS} AND v.seq < ? ORDER BY v.seq DESC LIMIT ?`).all(agentId, below, limit)
}

function describe({ message, author }: Commit): [summary: string, risk: string | null, proposedBy: string | null] {
  const paragraphs = message.trim().split('\n\n')
  const subject = paragraphs[0]?.replace(/\s+/g, ' ').slice(0, MAX_SUMMARY_LENGTH) ?? ''
  if (author !== APP_AUTHOR) return [subject, null, null]
  const trailer = (pattern: RegExp): string | null =>
    (paragraphs.length > 1 && pattern.exec(paragraphs.at(-1) ?? '')?.[1]) || null
  return [
    /^Intent: (.*)/.exec(paragraphs[1] ?? '')?.[1] ?? subject.replace(/^\w+\(\w+\): /, ''),
    trailer(/^Risk-level: (low|medium|high)$/m),
    trailer(/^Updated-by: (owner|member|agent)$/m),
  ]
}

/** As `withAgent`, for work on the history. Thousands of commits may be new, so they are read without the lock. */
export async function withHistory<Value>(
  gate: Gate,
  agentId: string,
  work: (agent: AgentHead) => Value | Promise<Value>,
): Promise<Value> {
  const store = await readNewCommits(gate, await withAgent(gate, agentId, (agent) => agent))
  return withAgent(gate, agentId, (agent) => {
    store?.()
    return work(agent)
  })
}

const indexHistory = async (gate: Gate, agent: AgentHead): Promise<void> => (await readNewCommits(gate, agent))?.()

/**
 * Reads the commits that the index lacks, and returns the function that adds them, which needs the lock. If the head no
 * longer descends from the last indexed commit, the index is rebuilt.
 */
async function readNewCommits(gate: Gate, agent: AgentHead): Promise<(() => void) | undefined> {
  const { id, gitDir } = agent.repo
  const [top] = latest(gate, id, 1)
  if (top?.commit === agent.commit) return undefined
  const shallow = readIfThere(join(gitDir, 'shallow'))?.toString() ?? ''
  const isIndexed = gate.sql('SELECT 1 FROM agent_versions WHERE agent_id = ? AND commit_id = ?')
  const pace = createPacer()

  /** Oldest first. Past `limit` commits it gives up, and returns none. */
  async function walk(
    objects: Objects,
    stopAtIndexed: boolean,
    limit = Infinity,
  ): Promise<[string, Commit][] | undefined> {
    const seen = new Map<string, Commit>()
    const ordered = new Map<string, Commit>()
    for (const stack = [agent.commit]; stack.length > 0; ) {
      const oid = stack.at(-1) as string
      const visited = seen.get(oid)
      if (visited || (stopAtIndexed && isIndexed.get(id, oid))) {
        if (visited) ordered.set(oid, visited)
        stack.pop()
        continue
      }
      if (seen.size === limit) return undefined
      await pace()
      const commit = { ...(await objects.commit(oid)), ...(shallow.includes(oid) && { parents: [] }) }
      seen.set(oid, commit)
      stack.push(...commit.parents.toReversed())
    }
    return [...ordered]
  }

  const read = async (stopAtIndexed: boolean): Promise<[string, Commit][]> =>
    (await walk(agent.repo.objects, stopAtIndexed, FEW_COMMITS)) ??
    (await agent.repo.readMany(({ objects }) => walk(objects, stopAtIndexed))) ??
    []

  let commits = await read(true)
  const continues = commits.some(([, { parents }]) => parents.includes(top?.commit as string))
  if (top && !continues) commits = await read(false)
  return gate.deps.db.transaction(() => {
    if (latest(gate, id, 1)[0]?.commit !== top?.commit) return
    if (!continues) gate.sql('DELETE FROM agent_versions WHERE agent_id = ?').run(id)
    let seq = continues ? (top?.seq ?? 0) : 0
    for (const [oid, commit] of commits) {
      gate
        .sql(
          'INSERT INTO agent_versions (agent_id, seq, commit_id, parents, time, author, summary, risk, proposed_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
        )
        .run(id, ++seq, oid, commit.parents.join(' '), commit.time.toISOString(), commit.author, ...describe(commit))
    }
  }).immediate
}

/** Adds a new commit to an index that was up to date, so that opening the history never has many to read. */
export async function extendHistory(gate: Gate, before: AgentHead, commit: string): Promise<void> {
  const [top] = latest(gate, before.repo.id, 1)
  const isFirst = async (): Promise<boolean> => (await before.repo.objects.commit(before.commit)).parents.length === 0
  if (top ? top.commit === before.commit : await isFirst()) await indexHistory(gate, { ...before, commit })
}

async function findRow(gate: Gate, agent: AgentHead, start: string): Promise<Row> {
  await indexHistory(gate, agent)
  const prefix = start.trim().toLowerCase()
  const matches = /^[0-9a-f]{4,40}$/.test(prefix)
    ? gate.sql<Row>(`${VERSIONS} AND v.commit_id BETWEEN ? AND ? LIMIT 2`).all(agent.repo.id, prefix, `${prefix}g`)
    : []
  if (matches[0] && !matches[1]) return matches[0]
  const versions = latest(gate, agent.repo.id, SUGGESTED).map(versionOf).map(versionLine).join('\n')
  throw fail('not-found', 'gate.errors.noSuchVersion', { commit: start.slice(0, 80), versions })
}

export const versionLine = ({ commit, time, summary }: Version): string =>
  `${commit.slice(0, 7)}  ${time.slice(0, 10)}  ${summary}`

export async function findVersion(gate: Gate, agent: AgentHead, start: string): Promise<Version> {
  return versionOf(await findRow(gate, agent, start))
}

/** A commit's place in the history, counted from the first. Nothing if the history no longer has it. */
export async function positionOf(gate: Gate, agent: AgentHead, commit: string): Promise<number | undefined> {
  await indexHistory(gate, agent)
  return gate.sql<Row>(`${VERSIONS} AND v.commit_id = ?`).get(agent.repo.id, commit)?.seq
}

export async function pageOfHistory(
  gate: Gate,
  agent: AgentHead,
  { before, limit, path }: { before?: string; limit: number; path?: string },
): Promise<{ versions: Version[]; total: number; hasMore: boolean }> {
  await indexHistory(gate, agent)
  const below = before ? (await findRow(gate, agent, before)).seq : undefined
  const total = latest(gate, agent.repo.id, 1)[0]?.seq ?? 0
  const rows = latest(gate, agent.repo.id, path ? total : limit + 1, below)
  const found = path ? await versionsChanging(agent, path, rows, limit + 1) : rows
  return { versions: found.slice(0, limit).map(versionOf), total, hasMore: found.length > limit }
}

/** The versions that changed a path. A merge counts only if the path differs from every parent's. */
function versionsChanging({ repo }: AgentHead, path: string, rows: Row[], limit: number): Promise<Row[]> {
  return repo.readMany(async ({ follow }) => {
    const entriesAt = follow([path])
    const entries = new Map<string, Entry | undefined>()
    const entryIn = (commit: string): Entry | undefined => {
      if (commit && !entries.has(commit)) entries.set(commit, entriesAt(commit).get(path))
      return entries.get(commit)
    }
    const pace = createPacer()
    const found = []
    for (const row of rows) {
      await pace()
      const own = entryIn(row.commit as string)
      if (!row.parents.split(' ').some((parent) => sameEntry(entryIn(parent), own))) found.push(row)
      if (found.length === limit) break
    }
    return found
  })
}

/** Each version's parents. A version comes before its parents. */
export function parentsByCommit(gate: Gate, { repo }: AgentHead): Map<string, string[]> {
  const rows = gate.sql<{ oid: string; parents: string }>(GRAPH).all(repo.id)
  return new Map(rows.map(({ oid, parents }) => [oid, parents.split(' ').filter(Boolean)]))
}

/** The changes that a version does not have, newest first. After a merge, some are older than it. */
export function versionsAfter(gate: Gate, { repo }: AgentHead, commit: string): { versions: Version[]; total: number } {
  const graph = gate.sql<{ oid: string; parents: string }>(GRAPH)
  const kept = new Set([commit])
  const open = new Set<string>()
  const undone: string[] = []
  for (const { oid, parents } of graph.iterate(repo.id)) {
    open.delete(oid)
    if (!kept.has(oid)) undone.push(oid)
    for (const parent of parents.split(' ').filter(Boolean)) (kept.has(oid) ? kept : open).add(parent)
    if ([...open].every((one) => kept.has(one))) break
  }
  const byId = gate.sql<Row>(`${VERSIONS} AND v.commit_id = ?`)
  return {
    versions: undone.slice(0, MAX_LISTED).map((oid) => versionOf(byId.get(repo.id, oid) as Row)),
    total: undone.length,
  }
}
