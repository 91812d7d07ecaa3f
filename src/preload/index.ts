import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge, WindowEvent } from '../shared/contract/desktop.ts'
import { CALL_CHANNEL, EVENT_CHANNEL, LANGUAGE_ARGUMENT, READY_CHANNEL } from '../shared/ipc.ts'

const bridge: Bridge = {
  platform: process.platform,
  language: process.argv.includes(`${LANGUAGE_ARGUMENT}zh`) ? 'zh' : 'en',
  call: (domain, name, input) => ipcRenderer.invoke(CALL_CHANNEL, domain, name, input),
  ready: () => ipcRenderer.send(READY_CHANNEL),
  onEvent(listener) {
    const forward = (_: unknown, event: WindowEvent): void => listener(event)
    ipcRenderer.on(EVENT_CHANNEL, forward)
    return () => void ipcRenderer.off(EVENT_CHANNEL, forward)
  },
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('prentice', bridge)
