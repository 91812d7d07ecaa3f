// The sandbox library keeps global state, and its network callback does not say which command is asking.
// So each running command has a process like this one to itself. It holds the proxy; the core starts the command.
import { join } from 'node:path'
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { createBirpc } from 'birpc'
import { resourcesDir } from '../../base/entries.ts'
import type { Verdict } from './network.ts'

export interface HostCalls {
  /** The shell command that runs `command` inside the sandbox. */
  wrap(command: string, config: SandboxRuntimeConfig): Promise<string>
  finish(): void
}

export interface CoreCalls {
  mayConnect(host: string, port: number): Promise<Verdict>
}

const BWRAP = join(resourcesDir, 'sandbox/bwrap.sh')

let initialized: Promise<void> | undefined

/** The proxy looks each name up again, and connects to a private address only if that is listed as allowed. */
async function mayConnect({ host, port = 0 }: { host: string; port?: number }): Promise<boolean> {
  const verdict = await core.mayConnect(host, port)
  const config = SandboxManager.getConfig()
  if (!verdict || !config) return false
  const allowedDomains = [...new Set([...config.network.allowedDomains, ...verdict.privateAddresses])]
  if (allowedDomains.length > config.network.allowedDomains.length) {
    SandboxManager.updateConfig({ ...config, network: { ...config.network, allowedDomains } })
  }
  return true
}

const core = createBirpc<CoreCalls, HostCalls>(
  {
    async wrap(command, policy) {
      // The library would have ripgrep search this process's folder before every command, and that is always empty.
      const config = { ...policy, ripgrep: { command: 'true' }, bwrapPath: BWRAP }
      await (initialized ??= SandboxManager.initialize(config, mayConnect))
      // The command reaches the proxy through its socket.
      const sockets = [SandboxManager.getLinuxHttpSocketPath(), SandboxManager.getLinuxSocksSocketPath()]
      const own = sockets.filter((path) => path !== undefined)
      const allowRead = [
        ...(config.filesystem.allowRead ?? []),
        ...own.map((path) => ({ path, literal: true as const })),
      ]
      SandboxManager.updateConfig({ ...config, filesystem: { ...config.filesystem, allowRead } })
      return SandboxManager.wrapWithSandbox(command)
    },
    finish: () => SandboxManager.cleanupAfterCommand(),
  },
  {
    post: (message) => process.connected && process.send?.(message),
    on: (listener) => void process.on('message', listener),
    timeout: -1,
  },
)

process.once('disconnect', () => void SandboxManager.reset().finally(() => process.exit()))
