import type { FileChange } from '../../../shared/contract/agents.ts'
import { parseConfig } from '../../agents/formats/config.ts'
import { CONFIG } from '../../agents/paths.ts'
import type { AgentVersion } from '../../base/agent-version.ts'

/** One change in the making. Each step reads `agent` with the steps before it, so that they share files and names. */
export interface Draft {
  readonly agent: AgentVersion
  add(changes: FileChange[]): void
  changes(): FileChange[]
}

export function startDraft(base: AgentVersion): Draft {
  const changes = new Map<string, FileChange>()
  const textOf = (change: FileChange): string | undefined =>
    'content' in change ? Buffer.from(change.content).toString() : undefined
  const agent: AgentVersion = {
    ...base,
    get config() {
      const change = changes.get(CONFIG)
      return change ? parseConfig(textOf(change), base.config.name) : base.config
    },
    async read(path) {
      const change = changes.get(path)
      return change ? textOf(change) : base.read(path)
    },
    async list(folder) {
      const paths = [...(await base.list(folder)), ...changes.keys().filter((path) => path.startsWith(`${folder}/`))]
      return [...new Set(paths)].filter((path) => !('delete' in (changes.get(path) ?? {})))
    },
  }
  return {
    agent,
    add: (added) => added.forEach((change) => changes.set(change.path, change)),
    changes: () => [...changes.values()],
  }
}
