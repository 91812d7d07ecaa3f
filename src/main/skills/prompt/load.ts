import { fail, messageOf } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { Tool } from '../../base/tool.ts'
import type { SkillsDeps } from '../deps.ts'
import { readText } from '../format/read-text.ts'
import { splitSkill } from '../format/split.ts'
import { fileOf } from '../library/entry.ts'
import type { LoadedSkill } from '../service.ts'
import type { Skill } from '../view/view.ts'
import { fill, folderNote, renamingNote } from './instructions.ts'
import { appToolsOf, toolsNamed } from './tool-names.ts'

export type Load = (skill: Skill, agent: AgentVersion, args: string | undefined) => Promise<LoadedSkill>

export function createLoader(deps: SkillsDeps): Load {
  const texts = new WeakMap<Skill, { scans: number | undefined; body: string; note: string }>()
  const shownFiles = new WeakMap<AgentVersion, string>()

  async function currentFilesOf(agent: AgentVersion): Promise<string> {
    const text = shownFiles.get(agent) ?? (await deps.agents.currentFiles(agent))
    shownFiles.set(agent, text)
    return text
  }

  function textOf(skill: Skill): { body: string; note: string } {
    const kept = texts.get(skill)
    if (kept && kept.scans === skill.root?.scans) return kept
    const file = fileOf(skill.entry)
    const text = readText(file)
    const parts = typeof text === 'string' ? splitSkill(text) : 'unreadable'
    if (typeof parts === 'string') throw fail('failed', 'skillProblems.errors.broken', { name: skill.name, file })
    const read = { scans: skill.root?.scans, body: parts.body, note: folderNote(skill) }
    texts.set(skill, read)
    return read
  }

  /** Code that is untrusted or does not load costs a skill its own tools, but not its instructions. */
  async function ownTools({ name, entry }: Skill, agent: AgentVersion): Promise<{ own: Tool[]; trouble?: string }> {
    if (!entry.hasCode) return { own: [] }
    try {
      const own = await deps.skills.code.tools({ name, folder: entry.folder }, agent)
      return { own }
    } catch (error) {
      return {
        own: [],
        trouble: `This skill’s own tools are not loaded; tell the user if you need them. ${messageOf(error)}`,
      }
    }
  }

  return async (skill, agent, args) => {
    const { name, entry, server, scope } = skill
    if (server) {
      const { instructions, tools } = await server.open()
      return { name, text: instructions, tools }
    }
    const { body, note } = textOf(skill)
    const { own, trouble } = await ownTools(skill, agent)
    const registry = await deps.skills.appTools()
    const unmatched = (entry.facts.tools ?? []).filter((tool) => toolsNamed(registry, tool).length === 0)
    const hasOwnTools = own.length > 0 || (entry.hasCode === true && unmatched.length > 0)
    const isOwn = (tool: string): boolean => own.some((candidate) => candidate.name === tool)
    const provided = scope === 'builtin' ? [...registry.values()].filter((tool) => tool.skill === name) : []
    const named = appToolsOf(registry, entry.facts, body, hasOwnTools)
    const appTools = [...new Set([...provided, ...named])].filter((tool) => !isOwn(tool.name))
    const tools = [...own, ...appTools]

    const folder = entry.real ?? entry.folder
    const missing = trouble ? [] : unmatched.filter((tool) => !isOwn(tool))
    const notes = [
      // A built-in skill's code is its tools, and is nothing for the model to read.
      scope === 'builtin' && own.length > 0 ? '' : note,
      scope === 'builtin' ? '' : renamingNote(entry, body, appTools),
      missing.length > 0 ? `These tools that the skill names do not exist here: ${missing.join(', ')}.` : '',
      trouble,
    ]
    const currentFiles = scope === 'builtin' && name === 'update-agent' ? await currentFilesOf(agent) : ''
    const sections = [
      notes.filter(Boolean).join('\n'),
      fill(body || entry.facts.description, folder, args),
      currentFiles,
    ]
    return { name, folder, shadows: skill.shadows, text: sections.filter(Boolean).join('\n\n'), tools }
  }
}
