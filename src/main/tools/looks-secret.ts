const SECRET_WORD = /(^|_)(KEY|TOKEN|SECRETS?|PASS|PASSWD|PASSPHRASE|CREDENTIALS?|AUTH|AUTHORIZATION|COOKIE|PAT)($|_)/i
const SECRET_ENDING = /(APIKEY|ACCESSKEY|PASSWORD|TOKEN|SECRET)$/i
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:[^/\s@]+@/

/** Whether a variable, header or flag of this name is likely to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name.replaceAll('-', '_')) || SECRET_ENDING.test(name)
}

export function looksSecret(name: string, value: string): boolean {
  return isSecretName(name) || PASSWORD_IN_URL.test(value)
}
