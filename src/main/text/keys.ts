/** Patterns of well-known services' API keys. The made-up ones in documentation do not mix digits with letters. */
const KEY =
  /\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AIza|ntn_|hf_)(?=[\w-]{0,200}?(?:\d[A-Za-z]+\d|[A-Z]\d))[\w-]{24,400}|\bAKIA(?![A-Z\d]*EXAMPLE)[A-Z\d]{16}\b|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\w+/=:,\\-]{64,10000}?-----END [A-Z ]{0,20}PRIVATE KEY-----/g

export const KEY_REMOVED = '[key removed]'

export const withoutKeys = (text: string): string => text.replace(KEY, KEY_REMOVED)
