import { hash } from 'node:crypto'
import type { ToolSpec } from '../base/tool.ts'

const MAX_NAME_LENGTH = 64

/** An identifier in the characters that every provider takes. Different ones stay different. */
export function portableId(id: string, maxLength: number): string {
  if (id.length <= maxLength && /^[\w-]+$/.test(id)) return id
  return `${id.replace(/[^\w-]/g, '_').slice(0, maxLength - 9)}_${hash('sha256', id).slice(0, 8)}`
}

/** A tool's name as it is sent. Gemini and Kimi refuse one that starts with a digit or a dash. */
export function portableToolName(name: string): string {
  // The colon forces a hash, which keeps `2fa` apart from a tool that is really named `tool_2fa`.
  return portableId(/^[\d-]/.test(name) ? `tool:${name}` : name, MAX_NAME_LENGTH)
}

/** The real name of each tool, by that name and by the one that is sent. */
export function realToolNames(tools: ToolSpec[]): Map<string, string> {
  return new Map(tools.flatMap(({ name }) => [portableToolName(name), name].map((known) => [known, name] as const)))
}
