import type { Language } from '../../../shared/i18n/translator.ts'
import { CONFIG, PERMISSIONS, PERSONA, PRINCIPLES, PROTECTIONS } from '../paths.ts'

export interface Rule {
  /** A file, a folder or a glob. */
  path: string
  /** A Markdown heading, or a key of a JSON or YAML file. */
  section?: string
  /** A regular expression: the lines, or keys and values, that it matches are protected. */
  pattern?: string
  protection: 'block' | 'owner_only'
  reason: string
}

const REASONS = {
  en: {
    identity: "The agent's core identity",
    redLines: "The agent's red lines",
    credentials: 'Credentials',
    rules: 'The protections themselves',
    access: 'Who may use the agent',
    privacy: 'Privacy settings',
    permissions: 'What tools may do without asking',
  },
  zh: {
    identity: '智能体的核心身份',
    redLines: '智能体的红线',
    credentials: '凭据',
    rules: '保护规则本身',
    access: '谁可以使用该智能体',
    privacy: '隐私设置',
    permissions: '工具无需询问即可执行的操作',
  },
}

const CREDENTIALS = '(api.?key|_key|token|secret|passw(or)?d|credential|authorization)s?(?![a-z])'

export const holdsCredentials = (path: string, text: string): boolean =>
  path.startsWith('tools/') && new RegExp(CREDENTIALS, 'i').test(`${path}\n${text}`)

export function defaultRules(language: Language): Rule[] {
  const reasons = REASONS[language]
  return [
    { path: PERSONA, section: 'L0', protection: 'block', reason: reasons.identity },
    ...['Never', '绝不做', 'L0'].map(
      (section): Rule => ({ path: PRINCIPLES, section, protection: 'block', reason: reasons.redLines }),
    ),
    { path: 'tools/**', pattern: CREDENTIALS, protection: 'block', reason: reasons.credentials },
    { path: PROTECTIONS, protection: 'block', reason: reasons.rules },
    { path: CONFIG, section: 'access_control', protection: 'owner_only', reason: reasons.access },
    { path: CONFIG, section: 'privacy', protection: 'owner_only', reason: reasons.privacy },
    { path: PERMISSIONS, protection: 'owner_only', reason: reasons.permissions },
  ]
}

/** The defaults as YAML. None of their values needs quoting, so a first start need not load a YAML library. */
export function defaultRulesText(language: Language): string {
  const items = defaultRules(language).map((rule) => Object.entries(rule).map(([key, value]) => `${key}: ${value}`))
  return `protected_paths:\n${items.map((lines) => `  - ${lines.join('\n    ')}\n`).join('')}`
}
