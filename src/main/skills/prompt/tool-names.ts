import type { Tool } from '../../base/tool.ts'
import { looseName } from '../../text/near-name.ts'
import { keepingSecrets } from '../../tools/keeping-secrets.ts'
import type { SkillsDeps } from '../deps.ts'
import type { SkillFacts } from '../format/facts.ts'
import { lackingIn, mentions } from './foreign-tools.ts'

/** The built-in skills that no other skill can shadow, and whose names stand for their tools in a frontmatter. */
export const APP_SKILLS: ReadonlySet<string> = new Set(['files', 'shell', 'web', 'update-agent'])

export interface AppTool extends Tool {
  /** The built-in skill that provides it. */
  skill: string
}

/** The tools that any skill may name, by their names. */
export type ToolRegistry = ReadonlyMap<string, AppTool>

export function registryOf(deps: SkillsDeps, bySkill: Record<string, Tool[]>): ToolRegistry {
  const all = Object.entries(bySkill).flatMap(([skill, tools]) =>
    tools.map((tool) => ({ ...keepingSecrets(deps, tool), skill })),
  )
  return new Map(all.map((tool) => [tool.name, tool]))
}

/** The app's tools that a name in the frontmatter stands for: a tool, a built-in skill, or another agent's tool. */
export function toolsNamed(registry: ToolRegistry, name: string): AppTool[] {
  const exact = registry.get(name)
  if (exact) return [exact]
  const loose = looseName(name)
  return [...registry.values()].filter(({ skill, aliases = [] }) =>
    APP_SKILLS.has(name) ? skill === name : aliases.some((alias) => looseName(alias) === loose),
  )
}

/** The aliases of these tools that a text mentions, each with the tool that it stands for. */
export function aliasesIn(text: string, tools: Iterable<AppTool>): { alias: string; tool: AppTool }[] {
  return [...tools].flatMap((tool) =>
    (tool.aliases ?? []).filter((alias) => mentions(text, alias)).map((alias) => ({ alias, tool })),
  )
}

/** The names of the app's tools that a text asks for: by an alias, in other words, or to stand in for one we lack. */
function calledForIn(text: string, registry: ToolRegistry): string[] {
  return [
    ...aliasesIn(text, registry.values()).map(({ tool }) => tool.name),
    ...[...registry.values()].filter(({ impliedBy }) => impliedBy?.test(text)).map(({ name }) => name),
    ...lackingIn(text).flatMap(({ uses }) => uses ?? []),
  ]
}

/** The app's tools that selecting a skill adds. One that was not written for Prentice assumes files and a shell. */
export function appToolsOf(registry: ToolRegistry, facts: SkillFacts, body: string, hasOwnTools: boolean): AppTool[] {
  const named = facts.tools ?? []
  const isOurs = hasOwnTools || named.some((name) => registry.has(name) || APP_SKILLS.has(name))
  const assumed = isOurs
    ? []
    : ['files', 'shell', ...calledForIn([body, ...named, ...(facts.allowedTools ?? [])].join(' '), registry)]
  return [
    ...new Set([...assumed, ...named, ...(facts.allowedTools ?? [])].flatMap((name) => toolsNamed(registry, name))),
  ]
}
