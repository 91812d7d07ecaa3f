import type { Tool } from '../../base/tool.ts'
import type { ToolCall } from '../../models/service.ts'

/** How many calls of one batch run at a time. */
const WIDTHS = { reads: 8, subagents: 4 }

export interface Batch {
  calls: [ToolCall, ...ToolCall[]]
  width: number
}

/**
 * The first call, with those right after it that may run beside it. Nothing overtakes a call of another kind, so a
 * read that follows a write sees what was written.
 */
export function firstBatch(first: ToolCall, rest: ToolCall[], toolNamed: (name: string) => Tool | undefined): Batch {
  const kind = toolNamed(first.name)?.runsWith
  if (!kind) return { calls: [first], width: 1 }
  const end = rest.findIndex(({ name }) => toolNamed(name)?.runsWith !== kind)
  return { calls: [first, ...(end === -1 ? rest : rest.slice(0, end))], width: WIDTHS[kind] }
}
