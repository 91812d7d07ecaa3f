import type { Answer, Question } from '../../shared/contract/tools.ts'
import { isYes, type Terminal } from '../terminal.ts'

export function showLink({ t, notice }: Terminal, url: string): void {
  notice(t('mcp.cli.open'), 'reset')
  notice(`  ${url}`, 'cyan')
}

/** A sign-in takes no answer: it ends when the browser comes back. */
export async function askToOpen(terminal: Terminal, question: Question): Promise<Answer | undefined> {
  const { t, notice, say } = terminal
  const { title, subject, link } = question
  const isSignIn = link?.kind === 'sign-in'
  notice(say(title), ['bold', 'cyan'])
  if (subject) notice(isSignIn ? t('mcp.signIn.scopes', { scopes: subject }) : subject, 'reset')
  showLink(terminal, link?.url ?? '')
  if (!isSignIn) return { choice: isYes(await terminal.ask(t('mcp.cli.isDone'))) ? 'once' : 'no' }
  notice(t('mcp.cli.waiting'))
  return undefined
}
