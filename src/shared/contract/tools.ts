import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import type { Todo } from '../todos.ts'
import { mcpMethods } from './mcp.ts'
import type { TokenUsage } from './messages.ts'
import { type JobEvents, jobMethods } from './jobs.ts'
import { method } from './method.ts'
import { searchMethods } from './search.ts'

export const TOOL_GROUPS = ['files', 'shell', 'web', 'mcp'] as const
export type ToolGroup = (typeof TOOL_GROUPS)[number]

/** What the window shows of a tool's result besides its text. The model never sees it. */
export type ToolCard =
  /** A change to the agent that a protection refused. `place` is the file, with its section if it has one. */
  | { kind: 'protected'; agentId: string; intent?: string; path: string; place: string; reason: string }
  | { kind: 'proposal'; proposalId: string }
  | { kind: 'skill'; name: string }
  /** `steps` counts its calls, and `usage` its requests, for this task. */
  | { kind: 'subagent'; chatId: string; title: string; agent?: string; steps: number; usage: TokenUsage }
  | { kind: 'todos'; todos: Todo[] }
  /** A skill whose code waits to be trusted. `path` is its folder, as seen from `cwd`. */
  | { kind: 'trust'; agentId: string; cwd: string; name: string; path: string }
  /** A project's `.mcp.json`. */
  | { kind: 'project-servers'; chatId: string; names: string }
  | { kind: 'answers'; answers: { question: string; answer: string }[] }
  /** Only an edit that version 0.1 stored has an `editId`. */
  | { kind: 'file'; path: string; created: boolean; patch: string; editId?: string }

export const answerSchema = z.object({
  choice: z.enum(['once', 'chat', 'always', 'trust-folder', 'no']),
  /** With `no`: what the model should hear. */
  reason: z.string().max(4000).optional(),
})

export type Answer = z.infer<typeof answerSchema>

/** A request for permission, showing exactly what will happen. */
export interface Question {
  title: Phrase
  /** The command, path, address or arguments, word for word. */
  subject: string
  /** A unified diff, for a write. */
  patch?: string
  /** A page for the user to open. A sign-in has only the answer `no`, and ends by itself when it has succeeded. */
  link?: { url: string; kind: 'sign-in' | 'page' }
  /** Warnings to read before answering. */
  notes: Phrase[]
  /** The answers on offer, in order; `no` is always among them. */
  choices: Answer['choice'][]
  /** What each lasting answer would allow from now on. */
  covers?: Partial<Record<Answer['choice'], Phrase>>
  /** The `--allow` group that would have approved it, if any does. */
  group?: ToolGroup
  /** The title of the subagent that asks, if one does. */
  askedBy?: string
}

export const RULE_KINDS = ['trusted_folders', 'read', 'write', 'commands', 'unsandboxed', 'hosts', 'mcp'] as const

const ruleSchema = z.object({
  kind: z.enum(RULE_KINDS),
  /** A path, a command, a host, or `server/tool`. */
  value: z.string().min(1),
  /** For `unsandboxed`, and for a chat's grant: the working folder in which it holds. */
  folder: z.string().optional(),
})

/** One entry of an agent's `tools/permissions.yaml`. */
export type Rule = z.infer<typeof ruleSchema>

export type SandboxStatus = { available: true } | { available: false; reason: Phrase; remedy: Phrase }

export interface McpServerSummary {
  name: string
  /** The command line or the address. */
  target: string
  transport: 'stdio' | 'http'
  disabled: boolean
  /** Absent for a program, and for a server with a key of its own. */
  signIn?: 'in' | 'out'
  /** The secrets that its config names, and whether the key store has each. */
  secrets: { name: string; isSet: boolean }[]
}

/** A secret that a skill's commands and code find in their environment. A skill is known by its folder. */
export interface SkillSecret {
  skillPath: string
  name: string
}

const agentId = z.string().min(1)
const secretName = z.string().regex(/^[A-Za-z_]\w{0,127}$/, 'use letters, digits and _, as in GITHUB_TOKEN')
const secretValue = z.string().trim().min(1).max(65_536)
const skillSecret = z.object({ skillPath: z.string().min(1), name: secretName })

export const toolMethods = {
  ...jobMethods,
  ...searchMethods,

  /** Tries the sandbox out. `recheck` tries again, after the user has installed what was missing. */
  sandboxStatus: method(() => z.object({ recheck: z.boolean().optional() }).default({})).returns<SandboxStatus>(),

  /** `gone`: too old to be undone. */
  editState: method(() => z.object({ editId: z.string() })).returns<'applied' | 'undone' | 'gone'>(),
  /** Keeps later changes to other parts of the file, and fails with `conflict` where they overlap. */
  undoEdit: method(() => z.object({ editId: z.string() })).returns<void>(),

  rules: method(() => z.object({ agentId })).returns<Rule[]>(),
  removeRule: method(() => z.object({ agentId, rule: ruleSchema })).returns<{ commit: string }>(),
  /** What was allowed "for this chat". Each holds in its `folder`, or without one in the chat's scratch folder. */
  chatGrants: method(() => z.object({ chatId: z.string().min(1) })).returns<Rule[]>(),
  withdrawGrant: method(() => z.object({ chatId: z.string().min(1), rule: ruleSchema })).returns<void>(),
  isFolderTrusted: method(() => z.object({ agentId, folder: z.string().min(1) })).returns<boolean>(),
  setFolderTrust: method(() => z.object({ agentId, folder: z.string().min(1), trusted: z.boolean() })).returns<{
    commit: string
  }>(),

  mcpServers: method(() => z.object({ agentId })).returns<McpServerSummary[]>(),
  /** Takes a pasted config, moves its secrets to the key store, and leaves the rest waiting for review. */
  addMcpServers: method(() => z.object({ agentId, config: z.string() })).returns<{ proposalId: string }>(),
  removeMcpServer: method(() => z.object({ agentId, name: z.string() })).returns<{ commit: string }>(),
  setMcpSecret: method(() =>
    z.object({ agentId, server: z.string(), name: secretName, value: secretValue }),
  ).returns<void>(),
  /** Starts the server and lists its tools. */
  testMcpServer: method(() => z.object({ agentId, name: z.string() })).returns<{ tools: string[] }>(),
  ...mcpMethods,

  /** Of one skill, or of all. Values never come back. */
  skillSecrets: method(() => z.object({ skillPath: z.string().optional() })).returns<SkillSecret[]>(),
  grantSecret: method(() => skillSecret.extend({ value: secretValue })).returns<void>(),
  revokeSecret: method(() => skillSecret).returns<void>(),
}

export interface ToolEvents extends JobEvents {
  /** After a `recheck`. */
  'tools.sandboxChecked': SandboxStatus
  'tools.grantsChanged': { chatId: string }
  'tools.editUndone': { editId: string; chatId: string }
}
