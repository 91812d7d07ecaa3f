import { ipcMain } from 'electron'
import { CALL_CHANNEL, READY_CHANNEL } from '../../shared/ipc.ts'
import type { CoreCalls } from './core-contract.ts'
import type { Desktop } from './desktop.ts'
import { isOwnPage } from './page.ts'
import type { Previews } from './previews/previews.ts'

/** The page's calls. Inputs are checked against the contract where they arrive. */
export function bindIpc(core: CoreCalls, desktop: Desktop, previews: Previews): void {
  ipcMain.on(READY_CHANNEL, desktop.onListening)
  ipcMain.handle(CALL_CHANNEL, async ({ senderFrame }, domain: unknown, name: unknown, input: unknown) => {
    if (!senderFrame || senderFrame.parent || !isOwnPage(senderFrame.url)) throw new Error('Unknown sender')
    if (domain !== 'desktop') return core.call(String(domain), String(name), input)
    // Loaded on first call, like the core's domains: it brings the schema library.
    const { callDesktop } = await import('./handlers.ts')
    return callDesktop(desktop, previews, String(name), input)
  })
}
