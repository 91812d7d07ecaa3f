import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type MessageBus, sessionBus } from 'dbus-native'
import { execa } from 'execa'

export interface Bus {
  address: string
  client: MessageBus
  stop(): Promise<void>
}

/** A D-Bus on a socket in this folder. It knows no service files, so it starts nothing that the machine has. */
export async function startBus(folder: string): Promise<Bus> {
  const config = join(folder, 'bus.conf')
  writeFileSync(
    config,
    `<busconfig>
      <type>session</type>
      <listen>unix:path=${join(folder, 'bus')}</listen>
      <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
    </busconfig>`,
  )
  const daemon = execa({ reject: false })`dbus-daemon --config-file=${config} --nofork --print-address`
  const [line] = await once(daemon.stdout, 'data', { signal: AbortSignal.timeout(30_000) })
  const address = String(line).trim()
  const client = sessionBus({ busAddress: address })
  return {
    address,
    client,
    async stop() {
      await client.close()
      daemon.kill()
      await daemon
    },
  }
}
