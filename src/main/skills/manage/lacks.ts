import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { looseName } from '../../text/near-name.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Assumption } from '../format/assumptions.ts'
import type { Finding } from '../format/findings.ts'
import { withoutMcpPrefix } from '../prompt/foreign-tools.ts'
import { type ToolRegistry, toolsNamed } from '../prompt/tool-names.ts'
import { perView, type Skill, type View } from '../view/view.ts'

/** Other agents' name for `select_skill`, which every chat has. */
const SELECTOR = 'Skill'

const serversIn = perView(({ skills }) => skills.flatMap(({ server }) => server?.name ?? []))
const programsSeen = perView(() => new Map<string, boolean>())

function isInstalled({ env }: SkillsDeps, view: View, program: string): boolean {
  const seen = programsSeen(view)
  if (!seen.has(program)) {
    const endings = ['', ...(env.PATHEXT?.split(';') ?? [])]
    const folders = (env.PATH ?? env.Path ?? '').split(delimiter)
    seen.set(
      program,
      folders.some((folder) => endings.some((ending) => existsSync(join(folder, program + ending)))),
    )
  }
  return seen.get(program) === true
}

/** The tools, servers and programs that a skill needs and that are missing. `ownTools` is unknown until its code runs. */
export function lacksOf(
  deps: SkillsDeps,
  view: View,
  { entry }: Skill,
  registry: ToolRegistry,
  ownTools: string[] | undefined,
): Finding[] {
  const { facts, plugin } = entry
  function lackOf({ kind, name, line }: Omit<Assumption, 'line'> & { line?: number }): Finding | false {
    switch (kind) {
      case 'tool': {
        const server = /^mcp__(.+?)(__|$)/.exec(name)?.[1]
        if (server) return lackOf({ kind: 'server', name: server, line })
        const isThere = name === SELECTOR || toolsNamed(registry, name).length > 0 || ownTools?.includes(name)
        return !isThere && { code: 'unknownTool', line, values: { tool: name } }
      }
      case 'server':
        return (
          !serversIn(view).some((server) => looseName(withoutMcpPrefix(`mcp__${name}`)) === looseName(server)) && {
            code: 'missingServer',
            line,
            values: { server: name },
          }
        )
      case 'some-server':
        return (
          !serversIn(view).some((server) => name.toLowerCase().includes(server.toLowerCase())) && {
            code: 'asksForServer',
            line,
            values: { words: name.trim() },
          }
        )
      case 'program':
        return !isInstalled(deps, view, name) && { code: 'missingProgram', line, values: { program: name } }
      case 'plugin':
        return !plugin && { code: 'missingPlugin', line }
    }
  }

  const declared = (['tools', 'allowedTools'] as const).flatMap((key) =>
    (ownTools ? (facts[key] ?? []) : []).map((name) => lackOf({ kind: 'tool', name, line: facts.toolLines?.[key] })),
  )
  const programs = (facts.programs ?? []).map((name) => lackOf({ kind: 'program', name }))
  const lacks = [...declared, ...programs, ...(facts.assumes ?? []).map(lackOf)].filter((lack) => lack !== false)
  // Each is reported once, at its first mention.
  return Array.from(
    Map.groupBy(lacks, ({ code, values }) => JSON.stringify([code, values])).values(),
    ([first]) => first as Finding,
  )
}
