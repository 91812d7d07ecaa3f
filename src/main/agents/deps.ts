import type { ModelRef } from '../../shared/contract/settings.ts'
import { fromRuntime, need } from '../base/needs.ts'
import { STORES } from '../settings/deps.ts'
import type { ProposalRecord } from './proposals/record.ts'
import type { Rating } from './review/risk.ts'
import type { Agents } from './service.ts'

/** Checks one kind of file before it may enter an agent. */
export interface Validator {
  matches(path: string): boolean
  /** Throws an error that names what is wrong. */
  validate(text: string, path: string): unknown
  /** The risk of a change that leaves the file with this text, or deletes it. If this throws, the risk is high. */
  rate?(text: string | undefined, path: string): Rating
}

/** Knows which routines may run on this computer. The gate calls it inside its own transactions. */
export interface RoutineKeeper {
  /** The owner has reviewed this change. A commit that came by git or with an imported agent is never reported. */
  applied(record: ProposalRecord): void
  forgetAgent(agentId: string): void
  isRunningIn(chatId: string): boolean
}

/** The model that points out contradictions in a proposed change. */
export interface Adviser {
  contextWindow: number
  ask(question: { system: string; content: string; signal: AbortSignal }): Promise<string>
}

export const AGENTS_NEEDS = {
  ...fromRuntime('home', 'env', 'watching', 'events', 'log', 'language', 'closing', 'onClose'),
  ...STORES,
  agents: need<Agents>(),
  /** The checks of files whose formats belong to other parts. */
  validators: need<() => Promise<Validator[]>>(),
  routines: need<() => RoutineKeeper>(),
  isPrivateChat: need<(chatId: string) => boolean>(),
  /** That model, or else the default one. */
  adviser: need<(ref: ModelRef | undefined) => Promise<Adviser>>(),
  /** Closes what watches the agent's folder, since Windows cannot move a folder with a watch inside. */
  stopWatching: need<(agentId: string) => Promise<void>>(),
  /** Starts the local API, and gives its address. */
  serve: need<(port: number) => Promise<string>>(),
}
export type AgentsDeps = typeof AGENTS_NEEDS
