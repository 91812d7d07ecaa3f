import { useState } from 'react'
import type { Failure } from '../../shared/errors.ts'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'

export interface SignIn {
  start(): Promise<void>
  cancel(): Promise<void>
  busy: boolean
  /** The page that was opened, while the browser has not come back. */
  link?: string
  failure?: Failure
}

export function useSignIn(server: { agentId: string; name: string }): SignIn {
  const { run, busy, failure } = useAction()
  const [link, setLink] = useState<string>()
  async function signIn(): Promise<void> {
    const started = await api.tools.startMcpSignIn(server)
    window.open(started.link)
    setLink(started.link)
    await api.tools.awaitMcpSignIn(server).finally(() => setLink(undefined))
  }
  return {
    start: () => run(signIn),
    cancel: () => api.tools.cancelMcpSignIn(server),
    busy,
    link,
    failure: failure?.key === 'mcp.errors.signInCancelled' ? undefined : failure,
  }
}
