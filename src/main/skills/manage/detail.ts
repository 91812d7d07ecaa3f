import { basename } from 'node:path'
import type { SkillDetail } from '../../../shared/contract/skills.ts'
import type { SkillsDeps } from '../deps.ts'
import { parseEntry } from '../format/prompt-file.ts'
import { readText } from '../format/read-text.ts'
import { fileOf } from '../library/entry.ts'
import { filesIn } from '../prompt/folder-files.ts'
import { appToolsOf, toolsNamed } from '../prompt/tool-names.ts'
import type { Skill, View } from '../view/view.ts'
import { summaryOf } from './summaries.ts'

const SHOWN_FILES = 1000

export async function detailOf(deps: SkillsDeps, view: View, skill: Skill): Promise<SkillDetail> {
  const { name, entry, server, shadowedBy } = skill
  const file = server ? entry.folder.slice(0, -server.name.length - 1) : fileOf(entry)
  const text = server ? undefined : readText(file)
  const parsed = typeof text === 'string' ? parseEntry(text, basename(entry.folder), entry.kind) : undefined
  const body = parsed?.body ?? ''
  return {
    ...(await summaryOf(deps, view, skill)),
    ...(entry.kind ? { files: [basename(file)], moreFiles: false } : filesIn(entry.folder, SHOWN_FILES)),
    file,
    body,
    frontmatter: parsed?.frontmatter ?? {},
    unknownKeys: parsed?.unknownKeys ?? [],
    tools: parsed?.usable ? await toolsOf(deps, skill, body) : [],
    trusted: entry.hasCode && (await deps.skills.code.isTrusted({ name, folder: entry.folder })),
    shadowedBy,
  }
}

async function toolsOf(deps: SkillsDeps, { name, entry }: Skill, body: string): Promise<SkillDetail['tools']> {
  const registry = await deps.skills.appTools()
  const declared = (entry.facts.tools ?? []).filter((tool) => toolsNamed(registry, tool).length === 0)
  const own = entry.hasCode
    ? ((await deps.skills.code.knownTools({ name, folder: entry.folder })) ??
      declared.map((tool) => ({ name: tool, description: '' })))
    : []
  const tools = own.map((tool) => ({ name: tool.name, description: tool.description, own: true }))
  for (const tool of appToolsOf(registry, entry.facts, body, own.length > 0)) {
    if (own.some((other) => other.name === tool.name)) continue
    tools.push({ name: tool.name, description: tool.description, own: false })
  }
  return tools
}
