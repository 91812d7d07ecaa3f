import type { CommandLine } from 'electron'

/** Left to itself, V8 lets a busy heap hold more garbage than data, and keeps a second copy of most code that has run. */
export const SMALL_HEAP_FLAGS = '--optimize-for-size --heap-growing-percent=10 --no-sparkplug'

/** Must run before the app is ready. */
export function saveMemory(commandLine: CommandLine): void {
  // This reaches only the page's process, whose work is too varied to repay V8's largest compiler.
  commandLine.appendSwitch('js-flags', `${SMALL_HEAP_FLAGS} --no-turbofan`)
  // On Linux the network's process is not sandboxed, so a thread does as well.
  if (process.platform === 'linux') {
    const features = [commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2']
    commandLine.appendSwitch('enable-features', features.filter(Boolean).join())
  }
}
