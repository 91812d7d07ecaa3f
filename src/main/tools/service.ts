import type { SandboxStatus } from '../../shared/contract/tools.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import type { Asker, Image, Tool, ToolContext } from '../base/tool.ts'
import type { Jobs } from './jobs/jobs.ts'
import type { Connection } from './mcp/connection.ts'
import type { ChatGrants } from './permissions/chat-grants.ts'
import type { RuleBook } from './permissions/rule-book.ts'
import type { Attached } from '../documents/read-document.ts'
import type { Toolbox } from './toolbox.ts'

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
  /** Whether it may change files, which Undo must then cover. */
  writes?: boolean
  timeoutMs: number
}

export interface ProgramResult {
  stdout: string
  stderr: string
  exitCode: number | undefined
  timedOut: boolean
  /** Given the program's error, says where the sandbox was in its way. */
  explain(error: string): string[]
}

/** An MCP server, which the catalog shows as one skill. */
export interface McpSkill {
  name: string
  description: string
  /** Starts the server if need be. Tools that take more tokens than this are found by search. */
  open(maxToolTokens?: number): Promise<OpenedServer>
  connect(): Promise<Connection>
  /** Its connection, if it has been used. */
  existing(): Connection | undefined
}

export interface OpenedServer {
  instructions: string
  tools: Tool[]
  /** These run when they are called, but are not sent with requests. */
  unlisted: Tool[]
}

/** A server's prompt that a slash command names. */
export interface NamedPrompt {
  server: string
  /** Has the server make a message from what was typed after the name. */
  fill(line: string, asker: Asker): Promise<{ text: string; images: Image[] }>
}

export interface Tools {
  readonly rules: RuleBook
  /** What the tools for files, the shell and the web are made from. */
  readonly toolbox: Toolbox
  readonly chatGrants: ChatGrants
  readonly jobs: Pick<Jobs, 'list' | 'stop' | 'stopAfterRoutine' | 'deliverEndings'>
  /** Runs a program in the sandbox, where there is one. */
  runProgram(run: ProgramRun, context: ToolContext): Promise<ProgramResult>
  sandboxStatus(options?: { recheck?: boolean }): Promise<SandboxStatus>
  mcpSkills(agent: AgentVersion): Promise<McpSkill[]>
  mcpPrompt(agent: AgentVersion, command: string): Promise<NamedPrompt | undefined>
  isTrustedFolder(agent: AgentVersion, folder: string): Promise<boolean>
  /** The text of a document with its scanned pages, or the picture in an image file. */
  readAttachment(name: string, bytes: Uint8Array): Promise<Attached>
  /** Drops what was allowed, read and edited in a chat that is gone for good. */
  forgetChat(chatId: string): void
}
