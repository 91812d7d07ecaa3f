import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { DISPLAY_PACKAGES, ensurePackages, type SystemPackage, WINDOW_PACKAGES } from './system-packages.ts'

export function isHeadless(): boolean {
  return process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY
}

export function displayPackages(): SystemPackage[] {
  return isHeadless() ? [...WINDOW_PACKAGES, ...DISPLAY_PACKAGES] : WINDOW_PACKAGES
}

/** Gives this process and its children somewhere to open windows. Returns the function that ends it. */
export async function ensureDisplay(): Promise<() => void> {
  await ensurePackages(displayPackages())
  if (!isHeadless()) return () => {}
  const { display, stop } = await startDisplay()
  process.env.DISPLAY = display
  return stop
}

/** Starts a display that no screen shows. */
export async function startDisplay(): Promise<{ display: string; stop: () => void }> {
  // Xvfb picks a free display, and prints its number once it is ready.
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [number] = await once(xvfb.stdout, 'data', { signal: AbortSignal.timeout(30_000) })
  const stop = (): void => void xvfb.kill()
  process.once('exit', stop)
  return { display: `:${String(number).trim()}`, stop }
}
