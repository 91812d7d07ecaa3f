import { phrase } from '../../../../shared/i18n/phrase.ts'
import { Refusal } from '../../../base/define-tool.ts'
import type { ToolContext } from '../../../base/tool.ts'
import type { ToolsDeps } from '../../deps.ts'
import type { Connection } from '../connection.ts'
import type { Challenge } from './authorizer.ts'
import { startSignIn } from './sign-in.ts'

/** Shows the Sign in card until the browser has come back. The link goes to the user alone, never to the model. */
export async function signInFromChat(
  deps: ToolsDeps,
  connection: Connection,
  challenge: Challenge,
  context: ToolContext,
): Promise<void> {
  const { name: server } = connection.server
  const settled = new AbortController()
  const signal = AbortSignal.any([context.signal, settled.signal])
  const { link, done } = await startSignIn(deps, connection, challenge, signal)
  const question = {
    title: phrase(challenge.isForMore ? 'mcp.signIn.titleMore' : 'mcp.signIn.title', { server }),
    subject: new URL(link).searchParams.get('scope') ?? '',
    link: { url: link, kind: 'sign-in' as const },
    notes: [],
    choices: ['no' as const],
  }
  const declined = context.ask(question, signal).then(() => {
    throw new Refusal(
      `The user did not sign in to ${server}, so nothing ran. Do not try again unless they ask. They can sign in under Settings → Tools and access, or with: prentice mcp login ${server}`,
    )
  })
  await Promise.race([done, declined]).finally(() => settled.abort())
}
