import { join } from 'node:path'
import { tryOr } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { readIfThere, replaceFile } from '../../git/files.ts'
import { EMPTY_TREE, isFolder, Snapshot } from '../../git/trees.ts'
import { textOf } from '../../text/decode.ts'
import { factsIn, factsOf } from '../../text/facts.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { factsCacheFileOf, type Gate } from '../gate.ts'
import type { Repository } from '../repository/repository.ts'

/** A version takes milliseconds to read, so nobody waits for more than this many at a time. */
export const VERSIONS_AT_A_TIME = 100

export interface FactOrigins {
  /** The commit that added each fact, by the fact's text, newest first. So a fact that is pinned or moved keeps its date. */
  commits: ReadonlyMap<string, string>
  /** The newest version that has not been read, while there are facts that must be older. */
  unread?: string
}

interface Cached {
  commit: string
  origins: [text: string, commit: string][]
  unread?: string
}

const known = new WeakMap<AgentVersion, FactOrigins>()

/** Reads only the versions since the last call, in any process, and of a long history only the newest. */
export async function factOriginsOf(gate: Gate, agent: AgentVersion): Promise<FactOrigins> {
  const origins = known.get(agent) ?? (await readNewer(gate, agent))
  known.set(agent, origins)
  return origins
}

/** Goes further back in a history that has not been read to its start. */
export async function readOlder(gate: Gate, agent: AgentVersion): Promise<FactOrigins> {
  const earlier = await factOriginsOf(gate, agent)
  if (!earlier.unread) return earlier
  const commits = new Map(earlier.commits)
  const open = textsOf(agent).difference(commits)
  const unread = await walk(gate.repository(agent.id), { from: earlier.unread, open, commits })
  // Another call may have got further meanwhile.
  if (known.get(agent) === earlier) known.set(agent, writeCache(gate, agent, { commits, unread }))
  return factOriginsOf(gate, agent)
}

const textsOf = (agent: AgentVersion): Set<string> => new Set(factsOf(agent.memory).map(({ text }) => text))

async function readNewer(gate: Gate, agent: AgentVersion): Promise<FactOrigins> {
  const cached = readCache(factsCacheFileOf(gate.deps, agent.id))
  if (cached?.commit === agent.commit) return { commits: new Map(cached.origins), unread: cached.unread }
  const [open, commits] = [textsOf(agent), new Map<string, string>()]
  const unread = await walk(gate.repository(agent.id), { from: agent.commit, until: cached?.commit, open, commits })
  if (!cached || unread !== cached.commit) return writeCache(gate, agent, { commits, unread })
  for (const [text, commit] of cached.origins) if (open.delete(text)) commits.set(text, commit)
  return writeCache(gate, agent, { commits, unread: open.size > 0 ? cached.unread : undefined })
}

interface Walk {
  from: string
  until?: string
  /** The facts to look for. Each one that is found moves to `commits`. */
  open: Set<string>
  commits: Map<string, string>
}

/**
 * Gives the version at which it stopped, unless there is nothing more to find. A turn waits for it, so unlike the
 * Origins view it needs no index of the whole history: it follows first parents, and dates a merged fact by its merge.
 */
async function walk(repo: Repository, { from, until, open, commits }: Walk): Promise<string | undefined> {
  const shallow = readIfThere(join(repo.gitDir, 'shallow'))?.toString() ?? ''
  const pace = createPacer()
  let version = await versionAt(repo, from)
  for (let left = VERSIONS_AT_A_TIME; left > 0 && open.size > 0; left--) {
    const { commit, parent, memory } = version
    if (!commit || commit === until) break
    await pace()
    version = await versionAt(repo, shallow.includes(commit) ? undefined : parent)
    for (const text of (await addedFacts(version.memory, memory)).reverse()) {
      if (open.delete(text)) commits.set(text, commit)
    }
  }
  return open.size > 0 ? version.commit : undefined
}

function readCache(file: string): Cached | undefined {
  return tryOr(() => JSON.parse(readIfThere(file)?.toString() ?? ''), undefined)
}

function writeCache(gate: Gate, { id, commit }: AgentVersion, origins: FactOrigins): FactOrigins {
  const cached: Cached = { commit, origins: [...origins.commits], unread: origins.unread }
  try {
    replaceFile(gate.repository(id).gitDir, factsCacheFileOf(gate.deps, id), JSON.stringify(cached), { flush: false })
  } catch (error) {
    gate.deps.log.error('Caching the dates of facts failed', error)
  }
  return origins
}

/** Without a commit, what came before the first version. */
async function versionAt(
  { objects }: Repository,
  commit: string | undefined,
): Promise<{ commit?: string; parent?: string; memory: Snapshot }> {
  const stored = commit ? await objects.commit(commit) : undefined
  const folder = stored && (await objects.tree(stored.tree)).get('memory')
  const memory = new Snapshot(objects, folder && isFolder(folder) ? folder.oid : EMPTY_TREE)
  return { commit, parent: stored?.parents[0], memory }
}

async function addedFacts(before: Snapshot, after: Snapshot): Promise<string[]> {
  const paths = (await before.diffTo(after)).map(({ path }) => path)
  const linesIn = async (files: Snapshot): Promise<Set<string>> => {
    const texts = await Promise.all(paths.map(async (path) => textOf(await files.bytes(path)) ?? ''))
    return new Set(texts.join('\n').split(/\r\n?|\n/))
  }
  const [old, fresh] = [await linesIn(before), await linesIn(after)]
  const factsAmong = (lines: Set<string>): Set<string> =>
    new Set(factsIn({ path: '', text: [...lines].join('\n') }).map(({ text }) => text))
  const removed = factsAmong(old.difference(fresh))
  return [...factsAmong(fresh.difference(old))].filter((text) => !removed.has(text))
}
