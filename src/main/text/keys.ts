const PREFIX = '(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AIza|ntn_|hf_)'

/** Patterns of well-known services' API keys. The made-up ones in documentation do not mix digits with letters. */
const KEY = new RegExp(
  [
    String.raw`\b${PREFIX}(?=[\w-]{0,200}?(?:\d[A-Za-z]+\d|[A-Z]\d))[\w-]{24,400}`,
    String.raw`\bAKIA(?![A-Z\d]*EXAMPLE)[A-Z\d]{16}\b`,
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\w+/=:,\\-]{64,10000}?-----END [A-Z ]{0,20}PRIVATE KEY-----`,
  ].join('|'),
  'g',
)
/** Part of whatever `KEY` matches. */
const PART_OF_KEY = new RegExp(String.raw`${PREFIX}[\w-]{24}|AKIA|PRIVATE KEY-----`)

/** Rules most files out without decoding them. A key is ASCII, which in any encoding is its own bytes, or has zeros between. */
export const mayHoldKey = (bytes: Buffer): boolean => PART_OF_KEY.test(bytes.toString('latin1').replaceAll('\0', ''))

export const KEY_REMOVED = '[key removed]'

export const withoutKeys = (text: string): string => text.replace(KEY, KEY_REMOVED)
