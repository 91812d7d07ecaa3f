import { isUtf8 } from 'node:buffer'
import { KEY_LABEL, labelledKeysIn, withoutPasswords } from './labelled-keys.ts'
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
/** Part of whatever `KEY` matches. */
const PART_OF_KEY = new RegExp(String.raw`${KEY_PREFIX}[\w-]{24}|AKIA|PRIVATE KEY-----`)

const PART_OF_LABELLED_KEY = new RegExp(KEY_LABEL, 'i')

/** Rules most files out without decoding them. A key is ASCII, which in any encoding is its own bytes, or has zeros between. */
export function mayHoldKey(bytes: Buffer, { isProse = false } = {}): boolean {
  const ascii = bytes.toString('latin1').replaceAll('\0', '')
  if (PART_OF_KEY.test(ascii) || PART_OF_LABELLED_KEY.test(ascii)) return true
  // A password's label may be Chinese, whose bytes are known only for UTF-8.
  return (
    isProse &&
    (!isUtf8(bytes) ||
      bytes.includes(0) ||
      ['PIN', '密码', '口令'].some((word) => bytes.includes(word)) ||
      /pass|pwd/i.test(ascii))
  )
}

/** Takes out keys of well-known forms and those given by name, and from prose also the passwords that it tells. */
export function withoutKeys(text: string, { isProse = false } = {}): string {
  return redact((isProse ? withoutPasswords(text) : text).replace(KEY, REDACTED), labelledKeysIn(text))
}
