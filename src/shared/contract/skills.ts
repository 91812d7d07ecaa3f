import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import { DEFAULT_AGENT } from './names.ts'
import { method } from './method.ts'
import { skillManagementMethods } from './skill-management.ts'

/** Where a skill comes from. Only the agent's own are versioned. */
export const SKILL_SCOPES = ['agent', 'project', 'user', 'extra', 'builtin', 'mcp'] as const
export type SkillScope = (typeof SKILL_SCOPES)[number]

/** `unavailable`: one of the agent's own, which differs from the last commit. */
export const SKILL_STATUSES = ['ready', 'disabled', 'shadowed', 'unavailable', 'broken'] as const
export type SkillStatus = (typeof SKILL_STATUSES)[number]

/** The problems which say that a skill counts on a tool, a server or a feature that the agent does not have. */
export const LACK_CODES: readonly string[] = [
  'asksForServer',
  'missingPlugin',
  'missingServer',
  'unknownTool',
  'unmetKey',
]

/** Something wrong with a skill. An `error` keeps it from being used; a `warning` does not. */
export interface SkillProblem extends Phrase {
  code: string
  severity: 'error' | 'warning'
  file: string
  line?: number
  remedy: Phrase
}

export interface SkillSummary {
  /** What it is selected by. Skills of one root that declare the same name are told apart by a prefix. */
  name: string
  description: string
  /** The skill's folder, which identifies it: a shadowed skill shares its name with another. */
  path: string
  scope: SkillScope
  status: SkillStatus
  problems: SkillProblem[]
  /** Has an `index.ts` or `index.js`. */
  hasCode: boolean
  /** It is one Markdown file, which `path` names. */
  isCommand?: true
  /** The name of the plugin that it is part of. */
  plugin?: string
  pinned: boolean
  preloaded: boolean
  /** Says `disable-model-invocation`. */
  userOnly: boolean
  /** False for a `userOnly` skill, unless the owner has overridden that. */
  modelInvocable: boolean
  userInvocable: boolean
}

export interface SkillDetail extends SkillSummary {
  /** The `SKILL.md`. */
  file: string
  /** The Markdown below the frontmatter. */
  body: string
  /** Every key of the frontmatter. Scalars are text. */
  frontmatter: Record<string, unknown>
  /** The keys among them that Prentice keeps but does not read. */
  unknownKeys: string[]
  /** Paths relative to the folder, up to a limit. */
  files: string[]
  moreFiles: boolean
  /** What selecting it adds. A code skill's own tools are known once it has run. */
  tools: { name: string; description: string; own: boolean }[]
  /** Set for a code skill. */
  trusted?: boolean
  /** The folder of the skill that holds its name. */
  shadowedBy?: string
}

export interface SkillPage {
  skills: SkillSummary[]
  /** How many pass the query and the filters. */
  total: number
  /** The query has so many matches that only the best are counted. */
  isCapped: boolean
  /** Of the whole library, whatever the query and the filters. */
  counts: { all: number; withProblems: number; scope: Record<SkillScope, number>; status: Record<SkillStatus, number> }
  /** False while a large library is being indexed; `skills.changed` follows. */
  complete: boolean
}

/** The answer to "Why wasn't it used?". */
export interface SkillExplanation {
  /** `offered`: the model could have selected it. */
  verdict: 'offered' | 'user-only' | 'untrusted' | Exclude<SkillStatus, 'ready'>
  reason: Phrase
  /** Its place, from 1, in a search for the request. Absent if it is not on offer or is not found. */
  rank?: number
  /** How the catalog shows it. */
  listed: 'full' | 'short' | 'name' | 'no'
  /** The best matches for the request. */
  best: SkillSummary[]
}

const viewpoint = {
  agentId: z.string().default(DEFAULT_AGENT),
  /** The working folder whose skills are seen too. By default the process's own; the window has none. */
  cwd: z.string().min(1).optional(),
}

/** A skill's `path` or its name. */
const skill = z.string().min(1)
const query = z.string().max(100_000)

export const skillMethods = {
  ...skillManagementMethods,
  /** Every skill, by name. Waits for a complete index. */
  list: method(() => z.object(viewpoint)).returns<SkillSummary[]>(),
  /** A slice of the library: by name, or best first with a `query`. Answers at once, from what is indexed. */
  page: method(() =>
    z.object({
      ...viewpoint,
      query: query.default(''),
      scope: z.enum(SKILL_SCOPES).optional(),
      status: z.enum(SKILL_STATUSES).optional(),
      withProblems: z.boolean().default(false),
      offset: z.int().min(0).default(0),
      limit: z.int().min(0).max(1000).default(100),
    }),
  ).returns<SkillPage>(),
  /** Usable skills, best first. Waits for a complete index. */
  search: method(() => z.object({ ...viewpoint, query, limit: z.int().min(1).max(1000).default(10) })).returns<
    SkillSummary[]
  >(),
  /** For the composer: skills that the user can start and whose name holds `text`. Answers at once. */
  complete: method(() => z.object({ ...viewpoint, text: query, limit: z.int().min(1).max(200).default(20) })).returns<
    SkillSummary[]
  >(),
  get: method(() => z.object({ ...viewpoint, skill })).returns<SkillDetail>(),
  /** The strict check of one skill, of any folder of skills, or of all. Returns every skill that it looked at. */
  check: method(() => z.object({ ...viewpoint, skill: skill.optional() })).returns<SkillSummary[]>(),
  explain: method(() => z.object({ ...viewpoint, skill, request: query })).returns<SkillExplanation>(),
  /** The owner's own switch: commits `agent.json` at once. */
  setSwitch: method(() =>
    z.object({
      ...viewpoint,
      skill,
      switch: z.enum(['enabled', 'pinned', 'preloaded', 'modelInvocable']),
      on: z.boolean(),
    }),
  ).returns<SkillSummary>(),
  /** Looks at every file again. */
  refresh: method(() => z.object(viewpoint)).returns<{ count: number }>(),
}

export interface SkillEvents {
  /**
   * What this agent sees from this folder has changed. `count` skills are usable. Show `notice` if there is one:
   * the end of a first indexing has none.
   */
  'skills.changed': { agentId: string; cwd?: string; count: number; notice?: Phrase }
  /** Progress through a large folder. It has ended when `done` equals `total`. */
  'skills.indexing': { folder: string; done: number; total: number }
}
