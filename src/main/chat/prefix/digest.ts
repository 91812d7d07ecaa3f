import { hash } from 'node:crypto'
import type { ToolSpec } from '../../base/tool.ts'
import { specOf } from '../context/active-skills.ts'

export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value), 'base64url').slice(0, 12)
}

export function digestsOfTools(tools: ToolSpec[]): Record<string, string> {
  return Object.fromEntries(tools.map((tool) => [tool.name, digestOf(specOf(tool))]))
}
