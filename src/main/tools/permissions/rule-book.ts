import type { Rule } from '../../../shared/contract/tools.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import { PERMISSIONS } from '../../agents/paths.ts'
import { expandHome, realPathOf } from '../../base/paths.ts'
import type { ToolsDeps } from '../deps.ts'

/** The lasting rules of agents. */
export interface RuleBook {
  of(agent: AgentVersion): Promise<Rule[]>
  add(agentId: string, rule: Rule, summary: Phrase): Promise<{ commit: string }>
  remove(agentId: string, isUnwanted: (rule: Rule) => boolean, summary: Phrase): Promise<{ commit: string }>
  /** Whether the rule trusts this very folder. Trust does not reach into a project cloned below it. */
  trusts(rule: Rule, folder: string): boolean
}

export function createRuleBook(deps: ToolsDeps): RuleBook {
  const parsed = new Map<string, { text: string; rules: Rule[] }>()
  const commit = async (
    agentId: string,
    summary: Phrase,
    rewrite: (text: string) => string,
  ): Promise<{ commit: string }> =>
    deps.agents.commitSwitch(agentId, {
      intent: await inOwnersLanguage(deps, summary),
      path: PERMISSIONS,
      rewrite: (text) => rewrite(text ?? ''),
    })
  return {
    async of(agent) {
      const text = (await agent.read(PERMISSIONS)) ?? ''
      // Most agents have no rules, and then the YAML parser need not load.
      if (!/^\s*[^#\s]/m.test(text)) return []
      const known = parsed.get(agent.id)
      if (known?.text === text) return known.rules
      const rules = (await import('./rules-file.ts')).parsePermissions(text)
      parsed.set(agent.id, { text, rules })
      return rules
    },
    async add(agentId, rule, summary) {
      const { withRule } = await import('./rules-file.ts')
      return commit(agentId, summary, (text) => withRule(text, rule))
    },
    async remove(agentId, isUnwanted, summary) {
      const { withoutRules } = await import('./rules-file.ts')
      return commit(agentId, summary, (text) => withoutRules(text, isUnwanted))
    },
    trusts: ({ kind, value }, folder) =>
      kind === 'trusted_folders' && expandHome(value, realPathOf(deps.userHome)) === realPathOf(folder),
  }
}
