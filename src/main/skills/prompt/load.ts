import { messageOf, PrenticeError } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { Tool } from '../../base/tool.ts'
import type { SkillsDeps } from '../deps.ts'
import type { LoadedSkill } from '../service.ts'
import type { Skill } from '../view/view.ts'
import type { Viewpoint } from '../view/views.ts'
import { folderNote, pluginNote, renamingNote } from './instructions.ts'
import { fill, type Template } from './placeholders.ts'
import { readTemplate } from './template.ts'
import { appToolsOf, toolsNamed } from './tool-names.ts'

export type Load = (skill: Skill, from: Viewpoint, args: string | undefined) => Promise<LoadedSkill>

export function createLoader(deps: SkillsDeps): Load {
  const texts = new WeakMap<Skill, { scans: number | undefined; template: Template; note: string }>()

  async function textOf(skill: Skill, agentId: string): Promise<{ template: Template; note: string }> {
    const kept = texts.get(skill)
    if (kept && kept.scans === skill.root?.scans) return kept
    const read = { scans: skill.root?.scans, template: await readTemplate(skill, agentId), note: folderNote(skill) }
    texts.set(skill, read)
    return read
  }

  /** Code that is untrusted or does not load costs a skill its own tools, but not its instructions. */
  async function ownTools(
    { name, entry }: Skill,
    agent: AgentVersion,
  ): Promise<{ own: Tool[]; trouble?: string } & Pick<LoadedSkill, 'trust'>> {
    if (!entry.hasCode) return { own: [] }
    try {
      const own = await deps.skills.code.tools({ name, folder: entry.folder }, agent)
      return { own }
    } catch (error) {
      const key = error instanceof PrenticeError ? error.failure.key : undefined
      return {
        own: [],
        trust: key === 'skillCode.changed' ? 'withdrawn' : key === 'skillCode.untrusted' ? 'missing' : undefined,
        trouble: `This skill’s own tools are not loaded; tell the user if you need them. ${messageOf(error)}`,
      }
    }
  }

  return async (skill, { agent, cwd }, args) => {
    const { name, entry, scope } = skill
    const { template, note } = await textOf(skill, agent.id)
    const { body } = template
    const { own, trouble, trust } = await ownTools(skill, agent)
    const registry = await deps.skills.appTools()
    const unmatched = (entry.facts.tools ?? []).filter((tool) => toolsNamed(registry, tool).length === 0)
    const hasOwnTools = own.length > 0 || (entry.hasCode === true && unmatched.length > 0)
    const isOwn = (tool: string): boolean => own.some((candidate) => candidate.name === tool)
    const provided = scope === 'builtin' ? [...registry.values()].filter((tool) => tool.skill === name) : []
    const named = appToolsOf(registry, entry.facts, body, hasOwnTools)
    const appTools = [...new Set([...provided, ...named])].filter((tool) => !isOwn(tool.name))
    const tools = [...own, ...appTools]

    const folder = entry.kind ? undefined : (entry.real ?? entry.folder)
    const missing = trouble ? [] : unmatched.filter((tool) => !isOwn(tool))
    const notes = [
      // A built-in skill's code is its tools, and is nothing for the model to read.
      scope === 'builtin' && own.length > 0 ? '' : note,
      pluginNote(entry),
      scope === 'builtin' ? '' : renamingNote(entry, body, appTools),
      missing.length > 0 ? `These tools that the skill names do not exist here: ${missing.join(', ')}.` : '',
      trouble,
    ]
    const currentFiles = scope === 'builtin' && name === 'update-agent' ? await deps.agents.currentFiles(agent) : ''
    const filled = fill({ ...template, body: body || entry.facts.description }, entry, { args, cwd })
    const text = [notes.filter(Boolean).join('\n'), filled.text, currentFiles].filter(Boolean).join('\n\n')
    return { name, folder, plugin: entry.plugin, shadows: skill.shadows, text, tools, commands: filled.commands, trust }
  }
}
