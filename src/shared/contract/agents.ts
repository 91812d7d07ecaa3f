import type { ModelRef } from './settings.ts'

export const DEFAULT_AGENT = 'default'

export type Risk = 'low' | 'medium' | 'high'

/** `agent.json`. */
export interface AgentConfig {
  name: string
  model?: ModelRef
  skills: {
    /** Extra folders of skills. */
    folders: string[]
    disabled: string[]
    /** Always listed in the catalog. */
    pinned: string[]
    /** Active from the start of a chat. */
    preloaded: string[]
    /** Offered to the model although they say `disable-model-invocation`. */
    model_invocable: string[]
  }
}

/** `path` is relative to the agent's folder. */
export type FileChange =
  | { path: string; content: string | Uint8Array; executable?: boolean }
  | { path: string; old_text: string; new_text: string }
  | { path: string; delete: true }

export interface Proposal {
  id: string
  agentId: string
  intent: string
  risk: Risk
  files: string[]
}

export const agentMethods = {}

export interface AgentEvents {
  /** The agent has a new commit. */
  'agents.committed': { agentId: string; commit: string }
}
