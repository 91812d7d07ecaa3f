import type { CacheMiss } from '../../shared/contract/messages.ts'
import type { ToolSpec } from '../base/tool.ts'

// How a long chat's requests begin, and what was added to them later. Both are stored with the message that was last
// at the time, so each branch has its own, and a later process sends the same bytes.

/** What the model has been told about things that can change. */
export interface Told {
  agentCommit: string
  hasLocalApi: boolean
  /** The working folder's instruction files, and the active skills: each one's text by its name. */
  instructions: Record<string, string>
  skills: Record<string, string>
  /** A digest of each tool, and of each skill in the catalog, by its name. */
  tools: Record<string, string>
  catalog: Record<string, string>
}

interface Segment {
  id: string
  /** The skills in `told.skills` whose text goes with a message, by that message's id. */
  carriers: Record<number, string>
}

/** The system prompt and the tools, as they stay until the prefix must be rewritten. */
export interface Head extends Segment {
  /** Why it took the place of the head before it. */
  reason: CacheMiss
  /** What it was made for. Where one of these differs, it must be made again for that reason. */
  basis: Record<'model' | 'agent' | 'folder' | 'compaction' | 'room', string>
  system: string
  /** The skills whose text follows `system`, each with its heading. */
  skillsInSystem: { name: string; heading: string }[]
  tools: ToolSpec[]
  /** It lets later tools be called, and later skills be selected. */
  isOpen: boolean
  /** The attachments that are no longer sent. */
  droppedImages: string[]
  told: Told
}

/** What is new since the head, told at the end of a message. */
export interface Addition extends Segment {
  /** The head or addition before it. Another branch may have replaced that. */
  follows: string
  text: string
  /** For a provider that has its own way to add tools. */
  addsTools?: ToolSpec[]
  told: Partial<Told>
}

export interface StoredPrefix {
  head?: Head
  additions?: Addition[]
}
