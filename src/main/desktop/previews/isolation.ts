import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import type { Session, WebContents, WebPreferences } from 'electron'
import { PREVIEW_PARTITION, PREVIEW_SCHEME } from '../../../shared/previews.ts'

const LOCAL_SCHEMES = [PREVIEW_SCHEME, 'data', 'blob']

export const ISOLATED: WebPreferences = {
  partition: PREVIEW_PARTITION,
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webSecurity: true,
  webviewTag: false,
  spellcheck: false,
  disableDialogs: true,
  // A page that reloads must not take the keyboard from someone who is typing.
  focusOnNavigation: false,
  defaultEncoding: 'UTF-8',
}

/** Cuts a session off from the network, the disk and all devices. */
export async function isolateSession(session: Session): Promise<void> {
  session.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !LOCAL_SCHEMES.some((scheme) => url.startsWith(`${scheme}:`)) }),
  )
  session.on('will-download', (event) => event.preventDefault())
  // WebRTC and connection hints make no request that could be cancelled, but they do go through a proxy.
  const deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(deadEnd.unref(), 'listening')
  const { port } = deadEnd.address() as AddressInfo
  await session.setProxy({ proxyRules: `127.0.0.1:${port}`, proxyBypassRules: '<-loopback>' })
}

/** A page stays at its origin. It cannot open the system's browser either, since an address can carry data. */
export function isolateContents(contents: WebContents): void {
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  contents.on('will-navigate', (event) => {
    const { protocol, host } = new URL(contents.getURL())
    if (!event.url.startsWith(`${protocol}//${host}/`)) event.preventDefault()
  })
  contents.on('will-prevent-unload', (event) => event.preventDefault())
}
