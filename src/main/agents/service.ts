import type { FileChange, Proposal } from '../../shared/contract/agents.ts'
import type { Role } from '../../shared/contract/method.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import type { Fact } from '../text/facts.ts'
import type { Gate } from './gate.ts'

export interface ChangeRequest {
  agentId: string
  /** By default, the names of the files. */
  intent?: string
  impact?: string
  changes: FileChange[]
  /** The version that the changes were written against, if not the current one. */
  baseCommit?: string
  proposedBy: Role
  /** It waits even where the owner lets memory apply itself. */
  alwaysReview?: boolean
  /** It comes from another agent, so the routines in it stay off until each is turned on. */
  imported?: boolean
  chatId?: string
  messageId?: number
}

export interface Agents {
  /** For this domain's own handlers. */
  readonly gate: Gate
  /** The agent's last approved commit. Cheap enough to call before every request. */
  current(agentId: string): Promise<AgentVersion>
  at(agentId: string, commit: string): Promise<AgentVersion>
  /** The agent as it would be with this proposal applied. Its `commit` is an id of that content, not of a commit. */
  withProposal(proposalId: string): Promise<AgentVersion>
  /** Analyses a change and leaves it waiting for review. A change that the protections block is refused. */
  propose(request: ChangeRequest): Promise<Proposal>
  /** For the owner's own click on a switch: commits at once. `rewrite` gets the file's committed text. */
  commitSwitch(
    agentId: string,
    change: { intent: string; path: string; rewrite(text: string | undefined): string },
  ): Promise<{ commit: string }>
  /** Paths under `skills/` whose content on disk differs from the last commit. */
  uncommittedSkillPaths(agentId: string): Promise<string[]>
  /** Runs a tool that no sandbox holds. A commit that appears meanwhile does not count as the owner's. */
  whileUnsandboxed<Value>(work: () => Promise<Value>): Promise<Value>
  /** The owner's, unless a command of the agent's own shell started this process. */
  roleOfProcess(): Role
  /** Calls `hear`, in one transaction with marking them heard, with what became of this chat's proposals. */
  deliverOutcomes(chatId: string, hear: (outcome: { proposalId: string; text: string }) => void): void
  /** The rollbacks and undos that were applied after this version, oldest first. */
  reversalsSince(agentId: string, commit: string): Required<Pick<Proposal, 'intent' | 'undoes'>>[]
  /** A version's facts: the pinned first, and then the newest. */
  rankedFacts(agent: AgentVersion): Promise<Fact[]>
  /** The files that the `update-agent` skill shows the model. */
  currentFiles(agent: AgentVersion): Promise<string>
}
