import { REDACTED } from './redact.ts'

/** A name that can only mean a secret. A bare `key` or `token` is often public. */
const KEY_LABEL = '(?:(?:api|access|secret|app)[_ -]?key|(?:api|access|auth|bot|refresh)[_ -]?token|secret|password)'
/** What follows the name: `=` or `:`, and the value. */
const VALUE = /["'`*]{0,3} ?[=:：][ *]{0,3}["'`]?([\w+/=.~:-]{16,400})(?![\w+/=.~:(-])/
export const LABELLED = new RegExp(KEY_LABEL + VALUE.source, 'gi')
const SAMPLE = /example|sample|your|xxxx|\.\.\.|abc123|12345|:\/\//i

/** Whether a value looks made by a machine, as no name, path or sample in a manual does. */
export const looksRandom = (value: string): boolean =>
  value.length >= 16 && !/\s/.test(value) && !SAMPLE.test(value) && (value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 2

/** The keys that a text gives by name, as in `"api_key": "…"`, whatever service they are for. */
export const labelledKeysIn = (text: string): string[] =>
  Array.from(text.matchAll(LABELLED), ([, value = '']) => value).filter(looksRandom)

/** "Password: …", "the password for the router is …" or "密码是…", and then a value, quoted or bare. */
export const TOLD_PASSWORD =
  /((?:(?<![a-z])(?:pass(?:word|wd|phrase|code)|pwd|pin)(?: (?:for|of|to|on|at) [^\n:=,;]{1,40}?)?["'`*]{0,3}(?: ?[=:：]| (?:is|was)(?: now)?\b:?)|(?:密码|口令)\*{0,2} ?(?:[=:：]|(?:是|为|改[成为]了?)[:：]?))[ *]{0,3})(?:(["'`“‘「])([^\n"'`”’」]{4,100})(?=["'`”’」])|([!-~]{4,100}?)(?=[.,;)*]{0,3}(?:[^!-~]|$)))/gi
/** A placeholder, a path or an address, which only says where a password is. */
const POINTER = /^([<[{/]|\$[{(A-Z_]|[~.]\/|(1Password|KeePass\w*|LastPass|NordPass)$)|:\/\/|^\*+$/
/** Unlike the next word of a sentence. */
const NO_WORD = /[\d!@#$%^&*+_]|[a-z][A-Z]/
const ENDS_LINE = /^\*{0,2} *\r?(\n|$)/

/** Takes out the passwords that prose gives away. It is not for code, where `password: string` is common. */
export function withoutPasswords(text: string): string {
  return text.replace(TOLD_PASSWORD, (all, label: string, quote = '', quoted?: string, bare = '', at = 0) => {
    // Unless in capitals, that is mostly a version's pin.
    if (/^[Pp]in/.test(label)) return all
    const isListed = /[=:：][ *]*$/.test(label) && ENDS_LINE.test(text.slice(at + all.length, at + all.length + 20))
    const isPassword = quoted || isListed || NO_WORD.test(bare)
    return isPassword && !POINTER.test(quoted ?? bare) ? label + quote + REDACTED : all
  })
}
