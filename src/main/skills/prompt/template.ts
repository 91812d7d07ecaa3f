import { basename } from 'node:path'
import { agentOption } from '../../../shared/contract/names.ts'
import { fail } from '../../../shared/errors.ts'
import { readText } from '../format/read-text.ts'
import { splitSkill } from '../format/split.ts'
import { fileOf } from '../library/entry.ts'
import type { Skill } from '../view/view.ts'
import type { Template } from './placeholders.ts'

/** The instructions of a skill or a command, as they are on disk now. */
export async function readTemplate({ name, entry }: Skill, agentId: string): Promise<Template> {
  const file = fileOf(entry)
  const text = readText(file)
  const parts = typeof text === 'string' ? splitSkill(text) : 'unreadable'
  // The YAML parser is slow to load, and most skills do not need it here.
  if (typeof parts !== 'string' && !entry.kind && !/^argument/im.test(parts.frontmatter)) {
    return { body: parts.body, takesArguments: false, argumentNames: [] }
  }
  const [{ parseEntry }, { namesIn }] = [await import('../format/prompt-file.ts'), await import('../format/parse.ts')]
  const parsed = typeof text === 'string' ? parseEntry(text, basename(entry.folder), entry.kind) : undefined
  if (!parsed?.usable)
    throw fail('failed', 'skillProblems.errors.broken', { name, file, forAgent: agentOption(agentId) })
  return { body: parsed.body, takesArguments: true, argumentNames: namesIn(parsed.frontmatter.arguments) ?? [] }
}
