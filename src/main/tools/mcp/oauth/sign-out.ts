import type { ToolsDeps } from '../../deps.ts'
import { signInsAmong, whileLocked } from './store.ts'

/** Deletes the entries of the key store that `choose` names, and then asks their issuers to revoke the tokens. */
export async function endSignIns(
  deps: ToolsDeps,
  choose: (stored: string[]) => string[] | Promise<string[]>,
): Promise<void> {
  function logFailure(error: unknown): undefined {
    deps.log.error('Revoking MCP tokens failed', error)
  }
  const revocations = await whileLocked(deps, async () => {
    const names = await choose(deps.secrets.names())
    if (names.length === 0) return []
    const { revocationOf } = await import('./revoke.ts')
    const read = await Promise.all(
      signInsAmong(deps, names).map((signIn) => revocationOf(deps, signIn).catch(logFailure)),
    )
    for (const name of names) deps.secrets.delete(name)
    return read
  })
  await Promise.all(revocations.map(async (revoke) => revoke?.().catch(logFailure)))
}
