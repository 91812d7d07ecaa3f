import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { startDisplay } from '../../../scripts/machine/display.ts'
import { test as base } from '../../support/test.ts'
import { type Bus, startBus } from './bus.ts'
import { type Keyring, startKeyring } from './keyring.ts'

interface Desktop {
  /** Launch the app with this. */
  env: NodeJS.ProcessEnv
  bus: Bus
  startKeyring(): Promise<Keyring>
  /** Puts something on the clipboard, as another program. */
  copy(type: string, content: string | Uint8Array): Promise<unknown>
  /** Adds an authority's certificate to those that the user trusts. */
  trust(file: string): Promise<unknown>
}

/** A Linux desktop that shares no display, clipboard, bus or keyring with the machine or with other tests. */
export const test = base.extend<{ desktop: Desktop }>({
  async desktop({ world }, use) {
    const runtime = join(world.root, 'run')
    mkdirSync(runtime, { mode: 0o700 })
    const [screen, bus] = await Promise.all([startDisplay(), startBus(runtime)])
    const env = {
      ...world.env,
      DISPLAY: screen.display,
      WAYLAND_DISPLAY: undefined,
      XDG_RUNTIME_DIR: runtime,
      XDG_CURRENT_DESKTOP: 'GNOME',
      DBUS_SESSION_BUS_ADDRESS: bus.address,
      DBUS_SYSTEM_BUS_ADDRESS: bus.address,
    }
    const run = execa({ env, extendEnv: false })
    const keyrings: Keyring[] = []
    await use({
      env,
      bus,
      async startKeyring() {
        keyrings.push(await startKeyring(bus, env))
        return keyrings.at(-1)!
      },
      // xclip stays behind to serve the clipboard, until the next copy or the end of the display.
      copy: (type, input) => run({ input, stdout: 'ignore', stderr: 'ignore' })`xclip -selection clipboard -t ${type}`,
      trust(file) {
        const store = join(world.userHome, '.pki/nssdb')
        mkdirSync(store, { recursive: true })
        return run`certutil -d sql:${store} -A -t C,, -n Authority -i ${file}`
      },
    })
    await keyrings.at(-1)?.stop()
    await bus.stop()
    screen.stop()
  },
})
