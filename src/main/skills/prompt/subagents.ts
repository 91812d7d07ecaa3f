import { basename } from 'node:path'
import { namesIn } from '../format/parse.ts'
import { parseEntry } from '../format/prompt-file.ts'
import { readText } from '../format/read-text.ts'
import type { Subagent } from '../service.ts'
import { keyOf, keyOfTyped } from '../view/names.ts'
import { answersTo, type View } from '../view/view.ts'
import { pluginNote } from './instructions.ts'
import { fill } from './placeholders.ts'

/** The subagent of this name. The name of its plugin may be left out where that leaves only one. */
export function loadSubagent({ subagents }: View, wanted: string, cwd: string | undefined): Subagent | undefined {
  const key = keyOfTyped(wanted)
  const [only, another] = subagents.filter((candidate) => answersTo(candidate, key))
  const found = subagents.find(({ name }) => keyOf(name) === key) ?? (another ? undefined : only)
  const text = found && readText(found.entry.folder)
  if (!found || typeof text !== 'string') return undefined
  const { name, entry } = found
  const { usable, facts, body, frontmatter } = parseEntry(text, basename(entry.folder), 'subagent')
  if (!usable) return undefined
  const prompt = fill({ body, takesArguments: false, argumentNames: [] }, entry, { cwd }).text
  return {
    name,
    description: facts.description,
    prompt: [prompt, pluginNote(entry)].filter(Boolean).join('\n\n'),
    tools: facts.tools,
    patterns: patternsIn(frontmatter.tools),
    disallowedTools: namesIn(frontmatter.disallowedTools),
    folder: entry.plugin,
  }
}

function patternsIn(tools: unknown): Record<string, string[]> {
  const written = [tools].flat().join(', ')
  const patterns = new Map<string, string[]>()
  for (const [, name = '', list = '*'] of written.matchAll(
    /([^\s,，、[\]"'()]+)(?: ?\(((?:[^()]|\([^()]*\))*)\)?)?/g,
  )) {
    // A comma between braces is part of a glob.
    const listed = list.split(/,(?![^{}]{0,200}\})/).map((pattern) => pattern.trim())
    patterns.set(name, [...(patterns.get(name) ?? []), ...listed])
  }
  return Object.fromEntries(patterns)
}
