import { join } from 'node:path'
import { fail, messageOf } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { Tool } from '../../base/tool.ts'
import type { SkillsDeps } from '../deps.ts'
import { readText } from '../format/read-text.ts'
import { splitSkill } from '../format/split.ts'
import { fileOf } from '../library/entry.ts'
import type { LoadedSkill } from '../service.ts'
import { BUILT_IN_ROOT } from '../view/sources.ts'
import type { Skill } from '../view/view.ts'
import { fill, folderNote, renamingNote } from './instructions.ts'
import { appToolsOf, PROVIDERS, toolsNamed } from './tool-names.ts'

export type Load = (skill: Skill, agent: AgentVersion, args: string | undefined) => Promise<LoadedSkill>

export function createLoader(deps: SkillsDeps): Load {
  const texts = new WeakMap<Skill, { scans: number | undefined; body: string; note: string }>()
  const selfUpdates = new WeakMap<AgentVersion, Awaited<ReturnType<SkillsDeps['agents']['selfUpdate']>>>()

  async function selfUpdate(agent: AgentVersion): ReturnType<SkillsDeps['agents']['selfUpdate']> {
    const made = selfUpdates.get(agent) ?? (await deps.agents.selfUpdate(agent))
    selfUpdates.set(agent, made)
    return made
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

  async function appTool(name: string, agent: AgentVersion): Promise<Tool | undefined> {
    const provider = PROVIDERS.get(name) ?? ''
    const among = (tools: Tool[]): Tool | undefined => tools.find((tool) => tool.name === name)
    if (provider === 'update-agent') return among((await selfUpdate(agent)).tools)
    if (provider === 'skill-creator') return deps.skills.code.appTool(name)
    if (provider !== 'calculator' && provider !== 'weather') return deps.tools.builtIn(name)
    return among(await deps.skills.code.tools({ name: provider, folder: join(BUILT_IN_ROOT, provider) }, agent))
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
    const unmatched = (entry.facts.tools ?? []).filter((tool) => toolsNamed(tool).length === 0)
    const hasOwnTools = own.length > 0 || (entry.hasCode === true && unmatched.length > 0)
    const isOwn = (tool: string): boolean => own.some((candidate) => candidate.name === tool)
    const names = appToolsOf(entry.facts, body, hasOwnTools).filter((tool) => !isOwn(tool))
    const tools = [...own]
    for (const tool of names) tools.push(...[await appTool(tool, agent)].filter((found) => found !== undefined))

    const folder = entry.real ?? entry.folder
    const missing = trouble ? [] : unmatched.filter((tool) => !isOwn(tool))
    const notes = [
      note,
      scope === 'builtin' ? '' : renamingNote(entry, body, names),
      missing.length > 0 ? `These tools that the skill names do not exist here: ${missing.join(', ')}.` : '',
      trouble,
    ]
    const currentFiles = scope === 'builtin' && name === 'update-agent' ? (await selfUpdate(agent)).currentFiles : ''
    const sections = [
      notes.filter(Boolean).join('\n'),
      fill(body || entry.facts.description, folder, args),
      currentFiles,
    ]
    return { name, folder, text: sections.filter(Boolean).join('\n\n'), tools }
  }
}
