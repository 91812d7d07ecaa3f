import { join } from 'node:path'
import { createPacer } from '../../base/slices.ts'
import { readIfThere, replaceFile } from '../../git/files.ts'
import { EMPTY_TREE, isFolder, Snapshot } from '../../git/trees.ts'
import { textOf } from '../../text/decode.ts'
import { factsIn, factsOf } from '../../text/facts.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { factsCacheFileOf, type Gate } from '../gate.ts'
import type { Repository } from '../repository/repository.ts'

/** The commit that added each fact, by the fact's text, newest first. So a fact that is pinned or moved keeps its date. */
export type FactOrigins = ReadonlyMap<string, string>

interface Cached {
  commit: string
  origins: [text: string, commit: string][]
}

const known = new WeakMap<AgentVersion, FactOrigins>()

/** Reads only the versions since the last call, in any process. */
export async function factOriginsOf(gate: Gate, agent: AgentVersion): Promise<FactOrigins> {
  const origins = known.get(agent) ?? (await trace(gate, agent))
  known.set(agent, origins)
  return origins
}

async function trace(gate: Gate, agent: AgentVersion): Promise<FactOrigins> {
  const repo = gate.repository(agent.id)
  const file = factsCacheFileOf(gate.deps, agent.id)
  const cached = readCache(file)
  if (cached?.commit === agent.commit) return new Map(cached.origins)

  const shallow = readIfThere(join(repo.gitDir, 'shallow'))?.toString() ?? ''
  const open = new Set(factsOf(agent.memory).map(({ text }) => text))
  const origins = new Map<string, string>()
  const settle = (text: string, commit: string): unknown => open.delete(text) && origins.set(text, commit)
  const pace = createPacer()
  let commit: string | undefined = agent.commit
  let after = await memoryAt(repo, commit)
  while (commit && open.size > 0 && commit !== cached?.commit) {
    await pace()
    const parent: string | undefined = shallow.includes(commit)
      ? undefined
      : (await repo.objects.commit(commit)).parents[0]
    const before = await memoryAt(repo, parent)
    for (const text of (await addedFacts(before, after)).reverse()) settle(text, commit)
    commit = parent
    after = before
  }
  if (commit === cached?.commit) for (const [text, origin] of cached?.origins ?? []) settle(text, origin)
  try {
    replaceFile(repo.gitDir, file, JSON.stringify({ commit: agent.commit, origins: [...origins] }), { flush: false })
  } catch (error) {
    gate.deps.log.error('Caching the dates of facts failed', error)
  }
  return origins
}

function readCache(file: string): Cached | undefined {
  try {
    return JSON.parse(readIfThere(file)?.toString() ?? '')
  } catch {
    return undefined
  }
}

async function memoryAt({ objects }: Repository, commit: string | undefined): Promise<Snapshot> {
  const folder = commit ? (await objects.tree((await objects.commit(commit)).tree)).get('memory') : undefined
  return new Snapshot(objects, folder && isFolder(folder) ? folder.oid : EMPTY_TREE)
}

async function addedFacts(before: Snapshot, after: Snapshot): Promise<string[]> {
  const paths = (await before.diffTo(after)).map(({ path }) => path)
  const linesIn = async (files: Snapshot): Promise<Set<string>> => {
    const texts = await Promise.all(paths.map(async (path) => textOf(await files.bytes(path)) ?? ''))
    return new Set(texts.join('\n').split(/\r\n?|\n/))
  }
  const [old, fresh] = [await linesIn(before), await linesIn(after)]
  const textsOf = (lines: Set<string>): Set<string> =>
    new Set(factsIn({ path: '', text: [...lines].join('\n') }).map(({ text }) => text))
  const removed = textsOf(old.difference(fresh))
  return [...textsOf(fresh.difference(old))].filter((text) => !removed.has(text))
}
