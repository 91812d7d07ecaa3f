import { parse } from 'yaml'

export function frontmatterOf(text: string): Record<string, unknown> {
  return parse(/^\s*---\r?\n([^]*?)\r?\n---/.exec(text)?.[1] ?? '') ?? {}
}
