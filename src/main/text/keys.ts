import { LABELLED, labelledKeysIn, TOLD_PASSWORD, withoutPasswords } from './labelled-keys.ts'
import { REDACTED, redact } from './redact.ts'

/** How the keys of well-known services begin. */
export const KEY_PREFIX = '(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AIza|ntn_|hf_)'

/** Patterns of well-known services' API keys. The made-up ones in documentation do not mix digits with letters. */
const KEY = new RegExp(
  [
    String.raw`\b${KEY_PREFIX}(?=[\w-]{0,200}?(?:\d[A-Za-z]+\d|[A-Z]\d))[\w-]{24,400}`,
    String.raw`\bAKIA(?![A-Z\d]*EXAMPLE)[A-Z\d]{16}\b`,
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\w+/=:,\\-]{64,10000}?-----END [A-Z ]{0,20}PRIVATE KEY-----`,
  ].join('|'),
  'g',
)

/** What `withoutKeys` looks for. */
export const keyPatterns = ({ isProse = false } = {}): RegExp[] => [KEY, LABELLED, ...(isProse ? [TOLD_PASSWORD] : [])]

/** Takes out keys of well-known forms and those given by name, and from prose also the passwords that it tells. */
export function withoutKeys(text: string, { isProse = false } = {}): string {
  return redact((isProse ? withoutPasswords(text) : text).replace(KEY, REDACTED), labelledKeysIn(text))
}
