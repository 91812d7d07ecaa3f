const SECRET_WORD =
  /(^|_)(KEY|TOKEN|SECRETS?|PASS|PWD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTH|AUTHORIZATION|COOKIE|PAT)($|_)/i
const SECRET_ENDING = /(APIKEY|ACCESSKEY|PASSWORD|TOKEN|SECRET)$/i
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:[^/\s@]+@/

/** The end of a text that a password follows: `://user:`, or a name and `=` or `:`. */
const BEFORE_PASSWORD = /:\/\/[^/\s:@]*:$|([\w-]+)["']? ?[=:] ?["']?$/
const LOOKED_BACK_CHARS = 100

export const REDACTED = '[redacted]'

/** Whether a variable, header or flag of this name is likely to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name.replaceAll('-', '_')) || SECRET_ENDING.test(name)
}

export function looksSecret(name: string, value: string): boolean {
  return isSecretName(name) || PASSWORD_IN_URL.test(value)
}

/** Whether a secret is unlikely to occur in a text by chance, as `postgres` or `123456` would. */
export function isDistinctive(secret: string): boolean {
  const isWordOrNumber = /^(\p{L}[\p{Ll}\p{Lo}]*|\p{Lu}+|\d+)$/u.test(secret)
  return secret.length >= (isWordOrNumber ? 16 : 8)
}

/** Hides a distinctive secret wherever it is, and any other only where it stands as a password. */
export function redact(text: string, secrets: Iterable<string>): string {
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length)
  return longestFirst.reduce((hidden, secret) => {
    if (isDistinctive(secret)) return hidden.replaceAll(secret, REDACTED)
    return hidden.replaceAll(secret, (found, at: number) => {
      const before = BEFORE_PASSWORD.exec(hidden.slice(Math.max(0, at - LOOKED_BACK_CHARS), at))
      const next = hidden[at + secret.length] ?? ''
      const isPassword = before?.[1] ? isSecretName(before[1]) && /^[\s"'\\,;&}]?$/.test(next) : before && next === '@'
      return isPassword ? REDACTED : found
    })
  }, text)
}
