import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { AgentConfig } from '../../shared/contract/agents.ts'

/** An agent as one commit holds it, or as a proposal would leave it. It never changes. */
export interface AgentVersion {
  readonly id: string
  readonly commit: string
  /** The repository's folder. What is on disk there may differ from this version. */
  readonly dir: string
  readonly config: AgentConfig
  readonly persona: string
  readonly principles: string
  /** The files under `memory/`. */
  readonly memory: { path: string; text: string }[]
  /** A text file by its path in the repository. */
  read(path: string): Promise<string | undefined>
  readBytes(path: string): Promise<{ bytes: Uint8Array; executable: boolean } | undefined>
  /** The paths of all files under a folder. */
  list(folder: string): Promise<string[]>
  /** Two versions that give a folder the same id have the same files in it. */
  idOf(folder: string): Promise<string | undefined>
}

/** Writes a version's files under `folder` to the same paths in `to`, and gives those paths. */
export async function writeOut(agent: AgentVersion, folder: string, to: string): Promise<string[]> {
  const paths = await agent.list(folder)
  for (const path of paths) {
    const file = await agent.readBytes(path)
    if (!file) continue
    await mkdir(dirname(join(to, path)), { recursive: true })
    await writeFile(join(to, path), file.bytes, { mode: file.executable ? 0o755 : 0o644 })
  }
  return paths
}
