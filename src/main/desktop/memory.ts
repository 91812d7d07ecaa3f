import type { CommandLine } from 'electron'

/** Left to itself, V8 lets a busy heap hold more garbage than data, and keeps a second copy of most code that has run. */
export const SMALL_HEAP_FLAGS = '--optimize-for-size --heap-growing-percent=10 --no-sparkplug'

/**
 * A compiler in the background may wait for the page's thread to collect garbage, while that thread waits for a frame.
 * Frames are drawn by the same pool, which on a small machine has three threads, so if compilers could fill it the page
 * would freeze for good. With Sparkplug off above, this leaves them one.
 */
const ONE_COMPILER_THREAD = '--no-turbofan --concurrent-maglev-max-threads=1'

/** Must run before the app is ready. */
export function saveMemory(commandLine: CommandLine): void {
  // This reaches only the page's process.
  commandLine.appendSwitch('js-flags', `${SMALL_HEAP_FLAGS} ${ONE_COMPILER_THREAD}`)
  // On Linux the network's process is not sandboxed, so a thread does as well.
  if (process.platform === 'linux') {
    const features = [commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2']
    commandLine.appendSwitch('enable-features', features.filter(Boolean).join())
  }
}
