import type { Handlers } from '../../shared/contract/method.ts'
import { type Rule, toolMethods } from '../../shared/contract/tools.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import type { ToolsDeps } from './deps.ts'
import { editState, undoEdit } from './files/stored-edits.ts'
import { createMcpHandlers, serverNamed } from './mcp/handlers.ts'
import { mcpSecretName } from './mcp/secrets.ts'
import { addServers, listServers, removeServer } from './mcp/servers.ts'
import { realPathOf } from '../base/paths.ts'
import { shortValueOf, summaryOf } from './permissions/permissions.ts'
import { isSameRule } from './permissions/rules-file.ts'
import { skillSecrets, skillSecretName } from '../settings/skill-secrets.ts'
import { saveService } from './search/choice.ts'

export const methods = toolMethods

export function createHandlers(deps: ToolsDeps): Handlers<typeof methods> {
  const { tools, agents } = deps
  return {
    async sandboxStatus({ recheck }) {
      const status = await tools.sandboxStatus({ recheck })
      if (recheck) deps.events.emit('tools.sandboxChecked', status)
      return status
    },

    jobs: ({ chatId }) => tools.jobs.list(chatId),
    stopJob: ({ chatId, number }) => tools.jobs.stop(chatId, number),

    setSearchService: (choice) => saveService(deps, choice),

    editState: ({ editId }) => editState(deps.db, editId),
    undoEdit: ({ editId }) => undoEdit(deps, editId),

    rules: async ({ agentId }) => tools.rules.of(await agents.current(agentId)),
    removeRule({ agentId, rule }) {
      const key = rule.kind === 'trusted_folders' ? 'untrust' : 'removeRule'
      const summary = phrase(`tools.changes.${key}`, { value: shortValueOf(rule) })
      return tools.rules.remove(agentId, (other) => isSameRule(other, rule), summary)
    },
    chatGrants: ({ chatId }) => tools.chatGrants.of(chatId),
    withdrawGrant: ({ chatId, rule }) => tools.chatGrants.withdraw(chatId, rule),
    isFolderTrusted: async ({ agentId, folder }) => tools.isTrustedFolder(await agents.current(agentId), folder),
    setFolderTrust({ agentId, folder, trusted }) {
      const rule: Rule = { kind: 'trusted_folders', value: realPathOf(folder) }
      if (trusted) return tools.rules.add(agentId, rule, summaryOf(rule))
      const summary = phrase('tools.changes.untrust', { value: shortValueOf(rule) })
      return tools.rules.remove(agentId, (other) => tools.rules.trusts(other, folder), summary)
    },

    mcpServers: ({ agentId }) => listServers(deps, agentId),
    addMcpServers: ({ agentId, config }) => addServers(deps, agentId, config),
    removeMcpServer: ({ agentId, name }) => removeServer(deps, agentId, name),
    setMcpSecret: ({ agentId, server, name, value }) => deps.secrets.set(mcpSecretName(agentId, server, name), value),
    async testMcpServer({ agentId, name }) {
      const connection = await (await serverNamed(deps, agentId, name)).connect()
      const { toolNameOf } = await import('./mcp/server-tools.ts')
      return { tools: (await connection.list({ fresh: true })).tools.map((tool) => toolNameOf(name, tool.name)) }
    },
    ...createMcpHandlers(deps),

    skillSecrets: ({ skillPath }) => skillSecrets(deps, skillPath === undefined ? undefined : [skillPath]),
    grantSecret: ({ value, ...secret }) => deps.secrets.set(skillSecretName(secret), value),
    revokeSecret: (secret) => deps.secrets.delete(skillSecretName(secret)),
  }
}
