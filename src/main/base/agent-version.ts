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
