import type { AgentVersion } from '../agents/service.ts'
import type { ToolSpec } from '../models/service.ts'
import type { Tool } from '../tools/service.ts'

/** What the model is told about the skills on offer. */
export interface Catalog {
  /** `select_skill`, which the chat runs itself, since selecting changes the chat's state. */
  selector: ToolSpec
  /** `find_skills`, whenever the catalog shortens or leaves out a description. */
  finder?: Tool
  /** The best matches for a user's message, to ride along with it. Nothing when the catalog is whole. */
  hint(message: string): Promise<string | undefined>
}

export interface LoadedSkill {
  name: string
  folder?: string
  /** For the model: the instructions with placeholders filled, the folder and its files. */
  text: string
  tools: Tool[]
}

/** The skills that one version of an agent sees from one working folder. */
export interface SkillSet {
  /** The same text for as long as the skills and `recentlyUsed` are the same. */
  catalog(options: { contextWindow: number; recentlyUsed: string[] }): Promise<Catalog>
  /** Throws, for an unknown or unusable skill, an error that says what to do instead. */
  load(name: string, options: { by: 'model' | 'user'; args?: string }): Promise<LoadedSkill>
  /** The name of a skill that would load this tool. */
  providerOf(toolName: string): Promise<string | undefined>
}

export interface Skills {
  /** Cheap enough to call before every request. */
  visibleTo(agent: AgentVersion, cwd: string | undefined): Promise<SkillSet>
  /** Resolves once whatever a tool call just wrote to any skill folder is selectable. */
  catchUp(): Promise<void>
}
