import { z } from 'zod'
import type { Version } from './agent-changes.ts'
import { method } from './method.ts'

/** A line of a file under `memory/`. */
export interface ListedFact {
  path: string
  heading?: string
  text: string
  pinned: boolean
  /** The change that added it, with its date and its chat. In a long history it may take further calls to find. */
  version?: Version
}

export interface FactPage {
  facts: ListedFact[]
  matching: number
  total: number
}

const factChange = z.object({
  agentId: z.string(),
  fact: z.object({ path: z.string(), heading: z.string().optional(), text: z.string() }),
  change: z.union([
    // A fact is one line.
    z.strictObject({
      text: z
        .string()
        .trim()
        .min(1)
        .transform((text) => text.replace(/\s+/g, ' ')),
    }),
    z.strictObject({ pinned: z.boolean() }),
    z.strictObject({ forget: z.literal(true) }),
  ]),
})

export type FactChange = z.output<typeof factChange>

export const memoryMethods = {
  /** The facts that hold every word of `query`: the pinned first, and then the newest. */
  facts: method(() =>
    z.object({
      agentId: z.string(),
      query: z.string().max(1000).default(''),
      limit: z.int().min(1).max(100_000).default(100),
    }),
  ).returns<FactPage>(),
  /** Commits at once. It fails if the fact has changed since it was listed. */
  changeFact: method(() => factChange).returns<{ commit: string }>(),
}
