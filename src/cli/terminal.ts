import { styleText } from 'node:util'
import type { TFunction } from 'i18next'
import { agentOption } from '../shared/contract/names.ts'
import type { Failure } from '../shared/errors.ts'
import { visibleControls, visibleLines } from '../shared/hidden-characters.ts'
import { type Phrase, say } from '../shared/i18n/phrase.ts'
import { createTranslator, type Language, speak, suggestFor } from '../shared/i18n/translator.ts'
import { hideableEcho } from './echo.ts'

type Format = 'reset' | 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan'
/** Listed, because Node's own type also allows `none`, which throws on Node 22.15. */
export type Style = Format | Format[]

export interface Terminal {
  t: TFunction
  say(phrase: Phrase): string
  speak(language: Language): Promise<void>
  /** Makes the commands that it suggests name this agent. */
  setAgent(agentId: string): void
  /** Whether a person can be asked. */
  interactive: boolean
  /** Prints a command's result on stdout: the value with `--json`, or else the text. */
  result(value: unknown, text: () => string): void
  /** A line on stderr. */
  notice(text: string, style?: Style): void
  failure(failure: Failure): void
  /** Styles outside text for stdout. The colour shows only on a terminal. */
  paint(style: Style, text: string): string
  /** Asks on stderr. With nobody there, the answer is empty. A secret is not shown as it is typed. */
  ask(question: string, options?: { isSecret?: boolean }): Promise<string>
}

/** Keeps text from models, skills and files from moving the cursor, or hiding part of a command or a diff. */
export const printable = (text: string): string => visibleLines(text.replaceAll('\r\n', '\n'))

/** For a model's answer, which is read and not approved, and is often piped on. */
export const printableProse = (text: string): string => visibleControls(text.replaceAll('\r\n', '\n'))

export const isYes = (answer: string): boolean => /^(y|yes|是)$/i.test(answer)
export const isNo = (answer: string): boolean => /^(n|no|否)$/i.test(answer)

/** Local time to the minute, as `2026-03-01 14:05`. `toLocaleString` would take seconds over a long list. */
export function timeText(time: string | number): string {
  const date = new Date(time)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

export function createTerminal({ json }: { json: boolean }): Terminal {
  const translator = createTranslator()
  const interactive = Boolean(process.stdin.isTTY && process.stderr.isTTY)
  const notice: Terminal['notice'] = (text, style = 'dim') =>
    void process.stderr.write(`${styleText(style, printable(text), { stream: process.stderr })}\n`)
  return {
    t: translator.t,
    say: (phrase) => say(translator, phrase),
    speak: (language) => speak(translator, language),
    setAgent: (agentId) => suggestFor(translator, agentOption(agentId)),
    interactive,
    result(value, text) {
      const output = json ? JSON.stringify(value) : text()
      if (output) process.stdout.write(`${output}\n`)
    },
    notice,
    failure: (failure) => notice(say(translator, failure), 'red'),
    paint: (style, text) => styleText(style, printable(text), { stream: process.stdout }),
    async ask(question, { isSecret = false } = {}) {
      if (!interactive) return ''
      const { createInterface } = process.getBuiltinModule('node:readline/promises')
      let isHidden = false
      const lines = createInterface({ input: process.stdin, output: hideableEcho(() => isHidden) })
      try {
        const answered = lines.question(`${question} `)
        isHidden = isSecret
        return (await answered).trim()
      } finally {
        if (isSecret) process.stderr.write('\n')
        lines.close()
      }
    },
  }
}
