import type { Answer, Question, SandboxStatus, ToolCard, ToolGroup } from '../../shared/contract/tools.ts'
import type { AgentVersion } from '../agents/service.ts'
import type { Image, ToolSpec } from '../models/service.ts'
import type { RuleBook } from './permissions/rule-book.ts'

export interface ToolContext {
  chatId: string
  /** The user's message that this turn answers. */
  messageId: number
  agent: AgentVersion
  /** The chat's working folder, which is its scratch folder if it has no other. It exists. */
  cwd: string
  scratchDir: string
  activeSkills: { name: string; folder?: string }[]
  /** Approved in advance by `--allow`. */
  allowed: readonly ToolGroup[]
  signal: AbortSignal
  /** Waits for the user. With nobody there, the answer is no. */
  ask(question: Question): Promise<Answer>
  /** Shows output while the tool is still running. */
  onOutput(text: string): void
}

export interface ToolResult {
  /** For the model. */
  text: string
  isError?: boolean
  images?: Image[]
  card?: ToolCard
}

export interface Tool extends ToolSpec {
  /** Whether it may write files, so that skills must be looked for again before the next request. */
  writes?: boolean
  /** Checks its own arguments. A thrown error becomes an error result, so its message must help the model. */
  run(args: unknown, context: ToolContext): Promise<ToolResult>
}

/** What a code skill may reach beyond the sandbox's defaults. */
export interface SandboxNeeds {
  hosts: string[]
  paths: string[]
  secrets: string[]
}

export interface ProgramRun {
  argv: string[]
  stdin: string
  env?: Record<string, string>
  /** Folders that the program must be able to read, such as its own. */
  readable: string[]
  needs: SandboxNeeds
  /** The skill whose code this is. The secrets granted to it go into the environment. */
  skillFolder?: string
  timeoutMs: number
}

export interface ProgramResult {
  stdout: string
  stderr: string
  exitCode: number | undefined
  timedOut: boolean
}

/** An MCP server, which the catalog shows as one skill. */
export interface McpSkill {
  name: string
  description: string
  /** Starts the server if need be. */
  open(): Promise<{ instructions: string; tools: Tool[] }>
}

export interface Tools {
  readonly rules: RuleBook
  /** The app's own tools for files, the shell and the web, by the names the model knows. */
  builtIn(name: string): Promise<Tool | undefined>
  /** Runs a program in the sandbox, where there is one. */
  runProgram(run: ProgramRun, context: ToolContext): Promise<ProgramResult>
  sandboxStatus(options?: { recheck?: boolean }): Promise<SandboxStatus>
  mcpSkills(agent: AgentVersion): Promise<McpSkill[]>
  isTrustedFolder(agent: AgentVersion, folder: string): Promise<boolean>
  /** The text of a PDF, DOCX, XLSX or plain text file, or the picture in an image file. */
  readDocument(name: string, bytes: Uint8Array): Promise<{ text: string } | { image: Image }>
  /** Drops what was allowed, read and edited in a chat that is gone for good. */
  forgetChat(chatId: string): void
}
