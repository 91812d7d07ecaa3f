import type { SandboxStatus } from '../../../shared/contract/tools.ts'
import { messageOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { runProcess } from '../shell/run-process.ts'
import type { Hosts } from './hosts.ts'

const PROBE_TIMEOUT_MS = 20_000

/** Without the filter that blocks sockets, only this keeps a command from undoing the mounts in a namespace of its own. */
const CAN_BLOCK_NAMESPACES = 'bwrap --unshare-user --disable-userns --ro-bind / / true'

export interface Probe {
  status: SandboxStatus
  canAllowSockets: boolean
}

/** Having the programs is not enough: a system may forbid what they need. So a command is really run. */
export async function probeSandbox(hosts: Hosts, path: string): Promise<Probe> {
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    const [reason, remedy] = [phrase('tools.sandbox.unsupported'), phrase('tools.sandbox.useWsl')]
    return { status: { available: false, reason, remedy }, canAllowSockets: false }
  }

  async function failureOf(command: string): Promise<string | undefined> {
    let printed = ''
    const collect = (chunk: Buffer): void => void (printed += chunk.toString())
    const { exitCode } = await runProcess({
      argv: ['/bin/sh', '-c', command],
      cwd: '/',
      env: { PATH: path },
      timeoutMs: PROBE_TIMEOUT_MS,
      signal: new AbortController().signal,
      onStdout: collect,
      onStderr: collect,
    })
    return exitCode === 0 ? undefined : printed.trim() || `exit code ${exitCode}`
  }

  await hosts.release()
  const canAllowSockets = process.platform === 'linux' && !(await failureOf(CAN_BLOCK_NAMESPACES))
  const network = { allowedDomains: [], deniedDomains: [], allowAllUnixSockets: canAllowSockets }
  const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] }
  const cause = await hosts
    .use(
      async () => false,
      async (wrap) => failureOf(await wrap('true', { network, filesystem })),
    )
    .catch(messageOf)
  return { status: cause === undefined ? { available: true } : unavailable(cause), canAllowSockets }
}

function unavailable(cause: string): SandboxStatus {
  const isMissing = /not (found|installed|available)/i.test(cause)
  const remedy = process.platform === 'darwin' ? 'onMac' : isMissing ? 'install' : 'allowNamespaces'
  return {
    available: false,
    reason: phrase('tools.sandbox.failed', { cause }),
    remedy: phrase(`tools.sandbox.${remedy}`),
  }
}
