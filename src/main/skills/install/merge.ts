import type { FileChange } from '../../../shared/contract/agents.ts'
import type { InstallOutcome } from '../../../shared/contract/skill-management.ts'
import { mergeText } from '../../diff/merge.ts'
import { blobId, type Objects } from '../../git/objects.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { committedFiles } from '../../sources/git-files.ts'
import { SOURCE_FILE } from '../../sources/names.ts'
import { type BaseFile, baseTextOf, exactText, type Origin, originOf } from './origin.ts'

export type Side = 'mine' | 'theirs'

export interface Content {
  bytes: Uint8Array
  executable: boolean
}

interface Version extends Content {
  blob: string
}

export interface MergePlan {
  changes: FileChange[]
  conflicts: InstallOutcome['conflicts']
}

/** The changes that bring a folder of the agent up to a source's files, and keep what the owner changed in it. */
export async function planMerge(
  { agent, objects }: { agent: AgentVersion; objects: Objects },
  folder: string,
  incoming: { files: Map<string, Content>; origin: Pick<Origin, 'source' | 'path' | 'renamed_to' | 'servers'> },
  prefer: Side | undefined,
): Promise<MergePlan> {
  const before = await originOf(agent, folder)
  const bases = new Map(before?.files.map((file) => [file.path, file]))
  const local = new Map<string, Content>()
  for await (const { path, executable, read } of committedFiles(objects, agent.commit, folder)) {
    local.set(path, { bytes: await read(), executable })
  }

  const plan: MergePlan = { changes: [], conflicts: [] }
  const files: BaseFile[] = []
  for (const name of [...new Set([...bases.keys(), ...incoming.files.keys()])].sort()) {
    const path = `${folder}/${name}`
    const base = bases.get(name)
    const [mine, theirs] = [versionOf(local.get(name)), versionOf(incoming.files.get(name))]
    const merged = await mergeFile(agent, base, { mine, theirs }, prefer)
    if ('conflict' in merged) {
      plan.conflicts.push({ file: path, text: merged.conflict })
      continue
    }
    const { bytes } = merged
    const executable = (theirs?.executable === (base?.executable ?? false) ? (mine ?? theirs) : (theirs ?? mine))
      ?.executable
    if (!bytes && mine) plan.changes.push({ path, delete: true })
    if (bytes && !(same(bytes, mine) && executable === mine?.executable))
      plan.changes.push({ path, content: bytes, executable })
    if (!theirs) continue
    const uncommitted = same(bytes, theirs) ? undefined : exactText(theirs.bytes)?.split('\n')
    const lines = theirs.blob === base?.blob ? base.lines : uncommitted
    files.push({ path: name, blob: theirs.blob, executable: theirs.executable || undefined, lines })
  }

  const path = `${folder}/${SOURCE_FILE}`
  const content = `${JSON.stringify({ ...before, ...incoming.origin, files }, null, 2)}\n`
  if (content !== (await agent.read(path))) plan.changes.push({ path, content })
  return plan
}

function versionOf(content: Content | undefined): Version | undefined {
  return content && { ...content, blob: blobId(content.bytes) }
}

function same(bytes: Uint8Array | undefined, version: Version | undefined): boolean {
  return bytes !== undefined && version !== undefined && Buffer.compare(bytes, version.bytes) === 0
}

/** Merges one file. A result without bytes means that the file is to be deleted. */
async function mergeFile(
  agent: AgentVersion,
  base: BaseFile | undefined,
  sides: Record<Side, Version | undefined>,
  prefer: Side | undefined,
): Promise<{ bytes: Uint8Array | undefined } | { conflict: string | undefined }> {
  const { mine, theirs } = sides
  if (theirs?.blob === base?.blob || theirs?.blob === mine?.blob) return { bytes: mine?.bytes }
  if (mine?.blob === base?.blob) return { bytes: theirs?.bytes }
  const [myText, theirText] = [exactText(mine?.bytes), exactText(theirs?.bytes)]
  if (myText === undefined || theirText === undefined) {
    return prefer ? { bytes: sides[prefer]?.bytes } : { conflict: undefined }
  }
  const baseText = (base && (await baseTextOf(agent, base))) ?? ''
  const side = prefer === 'mine' ? 'ours' : prefer
  const { text, conflict } = mergeText({ base: baseText, ours: myText, theirs: theirText, prefer: side })
  return conflict && !prefer ? { conflict: text } : { bytes: Buffer.from(text) }
}
