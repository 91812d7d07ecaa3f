/** A name that can only mean a secret, then `=` or `:`, and its value. A bare `key` or `token` is often public. */
const LABELLED =
  /(?:(?:api|access|secret|app)[_ -]?key|(?:api|access|auth|bot|refresh)[_ -]?token|secret|password)["'`*]{0,3} ?[=:：][ *]{0,3}["'`]?([\w+/=.~:-]{16,400})(?![\w+/=.~:(-])/gi
const SAMPLE = /example|sample|your|xxxx|\.\.\.|abc123|12345|:\/\//i

/** Whether a value looks made by a machine, as no name, path or sample in a manual does. */
export const looksRandom = (value: string): boolean =>
  value.length >= 16 && !/\s/.test(value) && !SAMPLE.test(value) && (value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 2

/** The keys that a text gives by name, as in `"api_key": "…"`, whatever service they are for. */
export const labelledKeysIn = (text: string): string[] =>
  Array.from(text.matchAll(LABELLED), ([, value = '']) => value).filter(looksRandom)
