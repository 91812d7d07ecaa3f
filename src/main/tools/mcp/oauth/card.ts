import { agentOption } from '../../../../shared/contract/names.ts'
import { phrase } from '../../../../shared/i18n/phrase.ts'
import { Refusal } from '../../../base/define-tool.ts'
import type { Asker } from '../../../base/tool.ts'
import type { ToolsDeps } from '../../deps.ts'
import type { Connection } from '../connection.ts'
import type { Challenge } from './authorizer.ts'
import { startSignIn } from './sign-in.ts'
import { openTokenStore } from './store.ts'

/** Shows the Sign in card until the browser has come back. The link goes to the user alone, never to the model. */
export async function signInFromChat(
  deps: ToolsDeps,
  connection: Connection,
  challenge: Challenge,
  context: Asker,
): Promise<void> {
  const { name: server, agentId } = connection.server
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
      `The user did not sign in to ${server}, so nothing ran. Do not try again unless they ask. They can sign in under Settings → Tools and access, or with: prentice${agentOption(agentId)} mcp login ${server}`,
    )
  })
  // A sign-in made elsewhere need not have the wider scope.
  const elsewhere = challenge.isForMore ? [] : [signedInElsewhere(deps, connection, signal)]
  await Promise.race([done, declined, ...elsewhere]).finally(() => settled.abort())
}

/** Resolves if the user signs in through Settings, or another chat's card, while this one is open. */
function signedInElsewhere(deps: ToolsDeps, connection: Connection, signal: AbortSignal): Promise<void> {
  const store = openTokenStore(deps, connection.server)
  const before = store.get('access')
  return new Promise((resolve, reject) => {
    async function check(): Promise<void> {
      const token = await store.get('access')
      if (!token || token === (await before)) return
      connection.reset()
      resolve()
    }
    before.catch(reject)
    const unsubscribe = deps.events.on('settings.secretsChanged', () => void check().catch(reject))
    signal.addEventListener('abort', unsubscribe)
  })
}
