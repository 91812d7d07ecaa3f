import { lazy } from '../base/lazy.ts'
import { MCP_SERVERS } from '../agents/paths.ts'
import type { ToolsDeps } from './deps.ts'
import { createJobs } from './jobs/jobs.ts'
import { createChatGrants } from './permissions/chat-grants.ts'
import { createPermissions } from './permissions/permissions.ts'
import { createRuleBook } from './permissions/rule-book.ts'
import type { Tools } from './service.ts'
import type { Toolbox } from './toolbox.ts'

/** What most agents have, and then the parser need not load. */
const NO_SERVERS = /^\s*(\{\s*("mcpServers"\s*:\s*\{\s*\}\s*)?\}\s*)?$/

export function createTools(deps: ToolsDeps): Tools {
  const rules = createRuleBook(deps)
  const chatGrants = createChatGrants(deps)
  const toolbox: Toolbox = {
    deps,
    permissions: createPermissions(deps, rules, chatGrants),
    jobs: createJobs(deps),
    runner: lazy(async () => (await import('./shell/runner.ts')).createRunner(toolbox)),
  }
  const mcp = lazy(async () => (await import('./mcp/skills.ts')).createMcpSkills(toolbox))

  return {
    rules,
    toolbox,
    chatGrants,
    jobs: toolbox.jobs,
    runProgram: async (run, context) => (await toolbox.runner()).runProgram(run, context),
    sandboxStatus: async (options) => (await toolbox.runner()).sandboxStatus(options),
    async mcpSkills(agent) {
      const config = await agent.read(MCP_SERVERS)
      if (!config || NO_SERVERS.test(config)) return []
      return (await mcp())(agent.id, config)
    },
    async mcpPrompt(agent, command) {
      const servers = /:|^mcp__/.test(command) ? await deps.tools.mcpSkills(agent) : []
      return servers.length > 0
        ? (await import('./mcp/prompts.ts')).promptNamed(toolbox, agent.id, servers, command)
        : undefined
    },
    isTrustedFolder: async (agent, folder) =>
      // A damaged rules file must not stop a chat. The first tool that needs permission reports it.
      (await rules.of(agent).catch(() => [])).some((rule) => rules.trusts(rule, folder)),
    readAttachment: async (name, bytes) => (await import('../documents/read-document.ts')).readAttachment(name, bytes),
    forgetChat(chatId) {
      for (const table of ['chat_grants', 'redacted_chats', 'seen_files', 'file_edits', 'jobs']) {
        deps.db.prepare(`DELETE FROM ${table} WHERE chat_id = ?`).run(chatId)
      }
    },
  }
}
