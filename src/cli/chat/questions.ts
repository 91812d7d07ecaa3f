import type { Answer, Question } from '../../shared/contract/tools.ts'
import { diffLines, showLines } from '../diff-lines.ts'
import type { Terminal } from '../terminal.ts'

const KEYS: Record<Answer['choice'], string> = { once: 'y', chat: 'c', always: 'a', 'trust-folder': 't', no: 'n' }
const WORDS: Record<string, string> = { yes: 'y', no: 'n', always: 'a', '': 'n' }

/** Shows exactly what will happen, and asks until the answer is one of those on offer. Enter alone is no. */
export async function askPermission(terminal: Terminal, question: Question): Promise<Answer> {
  const { t, notice, say } = terminal
  notice(say(question.title), ['bold', 'yellow'])
  notice(question.subject.replace(/^/gm, '  '), 'bold')
  if (question.patch) showLines(terminal, diffLines(question.patch.trimEnd()))
  for (const note of question.notes) notice(say(note), 'yellow')
  for (const choice of question.choices) {
    const covers = question.covers?.[choice]
    notice(`  ${KEYS[choice]}  ${t(`conversation.cli.choices.${choice}`)}${covers ? `: ${say(covers)}` : ''}`, 'reset')
  }

  const keys = question.choices.map((choice) => KEYS[choice]).join('/')
  for (;;) {
    const typed = await terminal.ask(t('conversation.cli.choose', { keys }))
    const [, word = '', reason] = /^([^\s,，]*)[\s,，]*(.*)$/s.exec(typed) ?? []
    const key = WORDS[word.toLowerCase()] ?? word.toLowerCase()
    const choice = question.choices.find((offered) => KEYS[offered] === key)
    if (choice === 'no') return { choice, reason: reason?.slice(0, 4000) || undefined }
    // A sentence that happens to start with "a" or "yes" is not an approval.
    if (choice && !reason) return { choice }
  }
}
