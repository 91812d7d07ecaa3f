import type { Handlers } from '../../shared/contract/method.ts'
import { type Rule, toolMethods } from '../../shared/contract/tools.ts'
import { fail } from '../../shared/errors.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import type { Core } from '../core/core.ts'
import { editState, undoEdit } from './files/undo.ts'
import { mcpSecretName } from './mcp/secrets.ts'
import { addServers, listServers, removeServer } from './mcp/servers.ts'
import { realPathOf } from '../base/paths.ts'
import { shortValueOf, summaryOf } from './permissions/permissions.ts'
import { isSameRule } from './permissions/rules-file.ts'
import { skillSecrets, skillSecretName } from '../settings/skill-secrets.ts'

export const methods = toolMethods

export function createHandlers(core: Core): Handlers<typeof methods> {
  const { tools, agents } = core
  return {
    async sandboxStatus({ recheck }) {
      const status = await tools.sandboxStatus({ recheck })
      if (recheck) core.events.emit('tools.sandboxChecked', status)
      return status
    },

    editState: ({ editId }) => editState(core.db, editId),
    undoEdit: ({ editId }) => undoEdit(core, editId),

    rules: async ({ agentId }) => tools.rules.of(await agents.current(agentId)),
    removeRule({ agentId, rule }) {
      const key = rule.kind === 'trusted_folders' ? 'untrust' : 'removeRule'
      const summary = phrase(`tools.changes.${key}`, { value: shortValueOf(rule) })
      return tools.rules.remove(agentId, (other) => isSameRule(other, rule), summary)
    },
    isFolderTrusted: async ({ agentId, folder }) => tools.isTrustedFolder(await agents.current(agentId), folder),
    setFolderTrust({ agentId, folder, trusted }) {
      const rule: Rule = { kind: 'trusted_folders', value: realPathOf(folder) }
      if (trusted) return tools.rules.add(agentId, rule, summaryOf(rule))
      const summary = phrase('tools.changes.untrust', { value: shortValueOf(rule) })
      return tools.rules.remove(agentId, (other) => tools.rules.trusts(other, folder), summary)
    },

    mcpServers: ({ agentId }) => listServers(core, agentId),
    addMcpServers: ({ agentId, config }) => addServers(core, agentId, config),
    removeMcpServer: ({ agentId, name }) => removeServer(core, agentId, name),
    setMcpSecret: ({ agentId, server, name, value }) => core.secrets.set(mcpSecretName(agentId, server, name), value),
    async testMcpServer({ agentId, name }) {
      const skill = (await tools.mcpSkills(await agents.current(agentId))).find((server) => server.name === name)
      if (!skill) throw fail('not-found', 'tools.errors.noSuchServer', { name })
      return { tools: (await skill.open()).tools.map((tool) => tool.name) }
    },

    skillSecrets: ({ skillPath }) => skillSecrets(core, skillPath === undefined ? undefined : [skillPath]),
    grantSecret: ({ value, ...secret }) => core.secrets.set(skillSecretName(secret), value),
    revokeSecret: (secret) => core.secrets.delete(skillSecretName(secret)),
  }
}
