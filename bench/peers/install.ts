import { existsSync, mkdirSync } from 'node:fs'
import { homedir, networkInterfaces } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { PEER_PACKAGES } from './contenders.ts'

export const DEFAULT_PEERS: string = join(homedir(), '.cache/prentice/peers')

export async function installPeers(folder: string): Promise<void> {
  if (existsSync(join(folder, 'node_modules'))) return
  mkdirSync(folder, { recursive: true })
  await execa({ stdio: 'inherit' })`npm install --ignore-scripts --prefix ${folder} ${Object.values(PEER_PACKAGES)}`
}

export function isOffline(): boolean {
  return Object.keys(networkInterfaces()).every((name) => name === 'lo')
}

/** The peers are other people's programs, so this script runs again in a network with nothing on it but loopback. */
export async function rerunOffline(): Promise<void> {
  const isolate = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
  await execa('unshare', [...isolate, ...process.argv], { stdio: 'inherit' })
}
