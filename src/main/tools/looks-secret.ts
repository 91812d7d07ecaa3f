const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRETS?|PASS(WORD|WD|PHRASE)?|CREDENTIALS?|AUTH|PAT)($|_)|[a-z](PASSWORD|TOKEN|SECRET)$/i
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:[^/\s@]+@/

/** Whether a variable's name or value suggests that it is a secret. */
export function looksSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name.replaceAll('-', '_')) || PASSWORD_IN_URL.test(value)
}

