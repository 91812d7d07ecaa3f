import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, relative, sep } from 'node:path'
import { agentOption } from '../../../shared/contract/names.ts'
import { fail, messageOf } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { ToolSpec, Tool, ToolContext } from '../../base/tool.ts'
import { badArguments } from '../../base/define-tool.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import type { SkillsDeps } from '../deps.ts'
import { BUILT_IN_ROOT } from '../view/sources.ts'
import type { CodeSkill, CodeSkills } from './index.ts'
import { createRunCode, type RunCode } from './run.ts'
import type { Snapshot } from './snapshot.ts'
import { problemsWith, specsOf } from './tool-specs.ts'
import { isBuiltIn } from './trust-store.ts'

const BUILT_IN_SPEC = 'tool.json'

/** Turns trusted code into tools. Trust is checked again at every call, since the code may be edited at any time. */
export function createToolLoader(
  deps: SkillsDeps,
  code: Pick<CodeSkills, 'trust' | 'snapshot'>,
  runCode: RunCode = createRunCode(deps),
): Pick<CodeSkills, 'tools' | 'knownTools' | 'builtInTools'> {
  async function trusted({ name, folder }: CodeSkill, agent: AgentVersion): Promise<Snapshot> {
    const snapshot = await code.snapshot(folder)
    if (code.trust.covers(snapshot)) return snapshot
    const key = code.trust.latest(folder) ? 'skillCode.changed' : 'skillCode.untrusted'
    throw fail('forbidden', key, { name, forAgent: agentOption(agent.id) })
  }

  function remembered({ folder, hash }: Snapshot): ToolSpec[] | undefined {
    if (isBuiltIn(folder)) return builtInSpecs(folder)
    const select = 'SELECT tools FROM skill_tools WHERE folder = ? AND hash = ?'
    const tools = deps.db.prepare<[string, string], string>(select).pluck().get(folder, hash)
    return tools === undefined ? undefined : (JSON.parse(tools) as ToolSpec[])
  }

  async function describe(skill: CodeSkill, snapshot: Snapshot, agent: AgentVersion): Promise<ToolSpec[]> {
    const cwd = await realpath(await mkdtemp(join(tmpdir(), 'prentice-skill-')))
    try {
      const reply = await runCode(snapshot, undefined, {
        ...outsideAnyChat(skill, agent, cwd),
        scratchDir: scratchFolderAround(deps, snapshot.folder) ?? cwd,
      })
      if ('error' in reply) throw new Error(reply.error)
      const specs = specsOf(reply.value)
      deps.db
        .prepare('INSERT OR REPLACE INTO skill_tools (folder, hash, tools) VALUES (?, ?, ?)')
        .run(snapshot.folder, snapshot.hash, JSON.stringify(specs))
      return specs
    } catch (error) {
      throw fail('failed', 'skillCode.doesNotLoad', { name: skill.name, cause: messageOf(error) })
    } finally {
      await rm(cwd, { recursive: true, force: true, maxRetries: 3 })
    }
  }

  function toolOf(skill: CodeSkill, spec: ToolSpec): Tool {
    return {
      ...spec,
      writes: !isBuiltIn(skill.folder),
      async run(args, context) {
        const snapshot = await trusted(skill, context.agent)
        const problems = await problemsWith(args, spec)
        if (problems) throw badArguments(spec.name, problems)
        const reply = await runCode(snapshot, { name: spec.name, args }, context)
        if ('error' in reply) return { text: `${spec.name} failed: ${reply.error}`, isError: true }
        return { text: String(reply.value) }
      },
    }
  }

  return {
    async tools(skill, agent) {
      const snapshot = await trusted(skill, agent)
      const specs = remembered(snapshot) ?? (await describe(skill, snapshot, agent))
      return specs.map((spec) => toolOf(skill, spec))
    },
    knownTools: ({ folder }) => code.snapshot(folder).then(remembered, () => undefined),
    async builtInTools() {
      const skills = readdirSync(BUILT_IN_ROOT).map((name) => ({ name, folder: join(BUILT_IN_ROOT, name) }))
      const withCode = skills.filter(({ folder }) => existsSync(join(folder, BUILT_IN_SPEC)))
      return Object.fromEntries(
        withCode.map((skill) => [skill.name, builtInSpecs(skill.folder).map((spec) => toolOf(skill, spec))]),
      )
    },
  }
}

/** Prentice's home is closed to programs, but for the scratch folder that they are given. */
function scratchFolderAround({ home }: SkillsDeps, folder: string): string | undefined {
  const workspaces = realPathOf(home.workspaces)
  return isInside(folder, workspaces) ? join(workspaces, relative(workspaces, folder).split(sep)[0] ?? '') : undefined
}

/** A built-in skill keeps its tool's description as data, so that selecting it starts no process. */
function builtInSpecs(folder: string): ToolSpec[] {
  return specsOf([JSON.parse(readFileSync(join(folder, BUILT_IN_SPEC), 'utf8'))])
}

/**
 * The context in which a skill's code lists its tools: an empty working folder, and every permission question refused.
 */
function outsideAnyChat(skill: CodeSkill, agent: AgentVersion, cwd: string): ToolContext {
  return {
    chatId: '',
    messageId: 0,
    agent,
    cwd,
    scratchDir: cwd,
    activeSkills: [skill],
    allowed: [],
    signal: new AbortController().signal,
    ask: async () => ({ choice: 'no' }),
    askForm: async () => ({ action: 'cancel' }),
    onOutput: () => {},
  }
}
