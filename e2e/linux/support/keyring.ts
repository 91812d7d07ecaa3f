import { expect } from '@playwright/test'
import { execa } from 'execa'
import type { Bus } from './bus.ts'

const SERVICE = 'org.freedesktop.secrets'

/** Starts GNOME Keyring as logging in does. Nobody answers its prompts, as when the user cancels them. */
export async function startKeyring({ client }: Bus, env: NodeJS.ProcessEnv) {
  const run = execa({ env, extendEnv: false, input: 'the login password', reject: false })
  const daemon = run`gnome-keyring-daemon --foreground --unlock --components=secrets`
  await expect.poll(() => client.listNames()).toContain(SERVICE)
  return {
    lock: () =>
      client.invoke({
        destination: SERVICE,
        path: '/org/freedesktop/secrets',
        interface: 'org.freedesktop.Secret.Service',
        member: 'Lock',
        signature: 'ao',
        body: [['/org/freedesktop/secrets/collection/login']],
      }),
    async stop() {
      daemon.kill()
      await daemon
      await expect.poll(() => client.listNames()).not.toContain(SERVICE)
    },
  }
}

export type Keyring = Awaited<ReturnType<typeof startKeyring>>
