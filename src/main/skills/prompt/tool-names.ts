import { AUTHORING_TOOLS } from '../code/index.ts'
import type { SkillFacts } from '../format/facts.ts'

/** The built-in skills that provide the app's own tools. No skill can shadow them. */
export const APP_SKILLS: ReadonlyMap<string, readonly string[]> = new Map([
  ['files', ['read_file', 'write_file', 'edit_file', 'search_files']],
  ['shell', ['bash']],
  ['web', ['fetch_url']],
  ['update-agent', ['update_agent', 'agent_history', 'rollback_agent']],
])

/** The built-in skill that provides each tool which any skill may name. */
export const PROVIDERS: ReadonlyMap<string, string> = new Map([
  ...[...APP_SKILLS].flatMap(([skill, tools]) => tools.map((tool): [string, string] => [tool, skill])),
  ...AUTHORING_TOOLS.map((tool): [string, string] => [tool, 'skill-creator']),
  ['calculate', 'calculator'],
  ['get_weather', 'weather'],
])

/** What other agents call our tools. */
export const FOREIGN_TOOLS: ReadonlyMap<string, string> = new Map([
  ['Read', 'read_file'],
  ['Write', 'write_file'],
  ['Edit', 'edit_file'],
  ['MultiEdit', 'edit_file'],
  ['Grep', 'search_files'],
  ['Glob', 'search_files'],
  ['LS', 'search_files'],
  ['Bash', 'bash'],
  ['Shell', 'bash'],
  ['WebFetch', 'fetch_url'],
])

/** Our tools that a name in the frontmatter stands for: a tool, a built-in skill, or another agent's tool. */
export function toolsNamed(name: string): readonly string[] {
  if (PROVIDERS.has(name)) return [name]
  const plain = name.toLowerCase().replaceAll('_', '')
  const foreign = [...FOREIGN_TOOLS].find(([theirs]) => theirs.toLowerCase() === plain)
  return foreign ? [foreign[1]] : (APP_SKILLS.get(name) ?? [])
}

/** The app's tools that selecting a skill adds. One that was not written for Prentice assumes files and a shell. */
export function appToolsOf(facts: SkillFacts, body: string, hasOwnTools: boolean): string[] {
  const named = facts.tools ?? []
  const isOurs = hasOwnTools || named.some((name) => PROVIDERS.has(name) || APP_SKILLS.has(name))
  const assumed = isOurs ? [] : ['files', 'shell', ...(body.includes('WebFetch') ? ['web'] : [])]
  return [...new Set([...assumed, ...named, ...(facts.allowedTools ?? [])].flatMap(toolsNamed))]
}
