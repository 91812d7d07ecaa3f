import { basename } from 'node:path'
import { agentOption } from '../../../shared/contract/names.ts'
import type { SkillProblem, SkillSummary } from '../../../shared/contract/skills.ts'
import { startSlices } from '../../base/slices.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Finding } from '../format/findings.ts'
import { problemOf } from '../format/problems.ts'
import { fileOf } from '../library/entry.ts'
import type { ToolRegistry } from '../prompt/tool-names.ts'
import { claimedName } from '../view/names.ts'
import { isOn } from '../view/switches.ts'
import { isModelInvocable, type Skill, type View } from '../view/view.ts'
import { lacksOf } from './lacks.ts'

/** What is wrong with a skill where it stands. `ownTools` is undefined for code that has not run yet. */
export function findingsOf(
  deps: SkillsDeps,
  view: View,
  skill: Skill,
  registry: ToolRegistry,
  ownTools: string[] | undefined,
): Finding[] {
  const { name, status, shadowedBy, entry } = skill
  const { facts } = entry
  const findings = [...(facts.findings ?? [])]
  if (status === 'unavailable') findings.push({ code: 'uncommitted', values: { forAgent: agentOption(view.agentId) } })
  if (shadowedBy) findings.push({ code: 'shadowed', values: { folder: shadowedBy } })
  // A skill with a built-in skill's name is called `<scope>:<name>`, which is not a problem to report.
  if (name !== claimedName(entry, skill.scope) && name !== `${skill.scope}:${facts.name}`)
    findings.push({ code: 'duplicateName', values: { name, declared: facts.name } })
  return [...findings, ...lacksOf(deps, view, skill, registry, ownTools)]
}

/** `findingsOf`, with the tools and the trust of its code taken into account. */
export async function allFindingsOf(deps: SkillsDeps, view: View, skill: Skill): Promise<Finding[]> {
  const registry = await deps.skills.appTools()
  if (!skill.entry.hasCode) return findingsOf(deps, view, skill, registry, [])
  const code = { name: skill.name, folder: skill.entry.folder }
  const isTrusted = await deps.skills.code.isTrusted(code)
  const known = isTrusted ? await deps.skills.code.knownTools(code) : undefined
  const ownTools = known?.map(({ name }) => name)
  const findings = findingsOf(deps, view, skill, registry, ownTools)
  return isTrusted
    ? findings
    : [...findings, { code: 'untrusted', values: { name: skill.name, forAgent: agentOption(view.agentId) } }]
}

export async function summaryOf(deps: SkillsDeps, view: View, skill: Skill): Promise<SkillSummary> {
  const { name, entry, scope, status } = skill
  const findings = await allFindingsOf(deps, view, skill)
  return {
    name,
    description: entry.facts.description,
    path: entry.folder,
    scope,
    status,
    problems: findings.map((finding): SkillProblem => problemOf(finding, fileOf(entry))),
    hasCode: entry.hasCode ?? false,
    isCommand: entry.kind === 'command' || undefined,
    plugin: entry.plugin && basename(entry.plugin),
    pinned: isOn(view.switches.pinned, skill),
    preloaded: isOn(view.switches.preloaded, skill),
    userOnly: entry.facts.userOnly ?? false,
    modelInvocable: isModelInvocable(view, skill),
    userInvocable: !entry.facts.modelOnly,
  }
}

export async function summariesOf(deps: SkillsDeps, view: View, skills: Skill[]): Promise<SkillSummary[]> {
  const summaries: SkillSummary[] = []
  const slice = startSlices()
  for (const skill of skills) {
    if (slice.isOver()) await slice.next()
    summaries.push(await summaryOf(deps, view, skill))
  }
  return summaries
}
