import { z } from 'zod'

const around = z.tuple([z.string(), z.string()])
const replaySchema = z.object({ spacing: z.object({ thought: around.optional(), text: around }) })

/**
 * The white space around a reply's thought and text, which messages do not keep. With it the reply is written back
 * exactly as it was generated, and so is not read again.
 */
export type Spacing = z.infer<typeof replaySchema>['spacing']

function spaceAround(text: string): [string, string] {
  const rest = text.trimStart()
  return [text.slice(0, text.length - rest.length), rest.slice(rest.trimEnd().length)]
}

export function replayOf(thought: string | undefined, text: string): { spacing: Spacing } {
  return { spacing: { thought: thought === undefined ? undefined : spaceAround(thought), text: spaceAround(text) } }
}

/** Replies of other providers have none. */
export function spacingIn(replay: unknown): Spacing | undefined {
  return replaySchema.safeParse(replay).data?.spacing
}

export function spaced(text: string, [before, after]: [string, string] = ['', '']): string {
  return before + text.trim() + after
}
