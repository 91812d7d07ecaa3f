import type { SkillSummary } from '../../shared/contract/skills.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import type { ToolSpec, Tool } from '../base/tool.ts'
import type { CodeSkills } from './code/index.ts'
import type { ToolRegistry } from './prompt/tool-names.ts'
import type { Substitute } from './view/substitutes.ts'
import type { Views } from './view/views.ts'

/** What the model is told about the skills on offer. */
export interface Catalog {
  /** `select_skill`, which the chat runs itself, since selecting changes the chat's state. */
  selector: ToolSpec
  /** The same without a fixed list of names, for a chat that must be able to select skills made later. */
  openSelector: ToolSpec
  /** The skills that the selector names, each with its whole description. */
  listed: { name: string; description: string }[]
  /** `find_skills`, whenever the catalog shortens or leaves out a description. */
  finder?: Tool
  /** The best matches for a user's message, to be sent with it. Nothing when the catalog is whole. */
  hint(message: string): Promise<string | undefined>
}

export interface LoadedSkill {
  name: string
  folder?: string
  /** The folder of the plugin that it is part of. */
  plugin?: string
  /** The shell commands whose output its instructions ask for, with the arguments filled in. */
  commands?: string[]
  /** Set if its own tools wait for the user to trust its code. */
  trust?: 'missing' | 'withdrawn'
  /** For a project's skill that is used in place of one of the user's: the folder of the user's. */
  shadows?: string
  /** For the model: the instructions with placeholders filled, the folder and its files. */
  text: string
  tools: Tool[]
  /** Tools of an MCP server that run when they are called, but are too many to send with requests. */
  unlisted?: Tool[]
}

/** One of the `agents/*.md` of a plugin, a project or the user. */
export interface Subagent {
  name: string
  description: string
  prompt: string
  /** As written, such as `Read`. Absent means all. */
  tools?: string[]
  /** By a name in `tools`: what its brackets hold, as in `Bash(git:*)` or `Write(docs/**)`. `*` if it has none. */
  patterns?: Record<string, string[]>
  disallowedTools?: string[]
  /** The folder of its plugin, which it must be able to read. */
  folder?: string
}

export interface LoadOptions {
  /** `state` is for a skill that is active or preloaded already: it is cheap, and does not check who may start it. */
  by: 'model' | 'user' | 'state'
  args?: string
  /** For a version of the agent whose MCP servers the owner has not approved: none of them is started. */
  withoutServers?: boolean
  /** Ends the wait for an MCP server to start. */
  signal?: AbortSignal
  /** An MCP server whose tools take more offers a search for them instead. */
  maxToolTokens?: number
}

export interface ToolSource {
  skill: string
  tool: string
}

/** The skills that one version of an agent sees from one working folder. */
export interface SkillSet {
  /** The same text for as long as the skills and `recentlyUsed` are the same. */
  catalog(options: { contextWindow: number; recentlyUsed: string[] }): Promise<Catalog>
  /** Throws, for an unknown or unusable skill, an error that says what to do instead. */
  load(name: string, options: LoadOptions): Promise<LoadedSkill>
  subagents(): Promise<Pick<Subagent, 'name' | 'description'>[]>
  subagent(name: string): Promise<Subagent | undefined>
  /** The names of the skills that the agent has active from the start. */
  preloaded(): Promise<string[]>
  /** Whether the model may select a skill of this name. */
  offers(name: string): boolean
  /** The skills that the model may select and that have a tool of this name, or else of a near one. */
  sourcesOf(toolName: string): Promise<ToolSource[]>
}

export interface Skills {
  /** Cheap enough to call before every request. */
  visibleTo(agent: AgentVersion, cwd: string | undefined, substitutes?: Substitute[]): Promise<SkillSet>
  /** Resolves once whatever a tool call just wrote to any skill folder is selectable. */
  catchUp(): Promise<void>
  /** A skill of any status, by its name or its folder. Throws if there is none. */
  find(ref: { agentId: string; cwd?: string; skill: string }): Promise<SkillSummary>
  /** The tools that any skill may name: the app's own, and those of the built-in code skills. */
  appTools(): Promise<ToolRegistry>
  code: CodeSkills
  /** For this domain's own handlers. */
  views(): Promise<Views>
}
