import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'

export const TOOL_GROUPS = ['files', 'shell', 'web'] as const
export type ToolGroup = (typeof TOOL_GROUPS)[number]

/** What the window shows of a tool's result besides its text. The model never sees it. */
export type ToolCard =
  | { kind: 'proposal'; proposalId: string }
  | { kind: 'skill'; name: string }
  | { kind: 'file'; path: string; created: boolean; patch: string; editId: string }

export const answerSchema = z.object({
  choice: z.enum(['once', 'chat', 'always', 'trust-folder', 'no']),
  /** With `no`: what the model should hear. */
  reason: z.string().max(4000).optional(),
})

export type Answer = z.infer<typeof answerSchema>

/** A request for permission, showing exactly what will happen. */
export interface Question {
  title: Phrase
  /** The command, path, address or arguments, word for word. */
  subject: string
  /** A unified diff, for a write. */
  patch?: string
  notes: Phrase[]
  /** The answers on offer, in order; `no` is always among them. */
  choices: Answer['choice'][]
}

export const toolMethods = {}

export interface ToolEvents {}
