import { onTestFinished, vi } from 'vitest'
import type { Bridge, WindowEvent } from '../shared/contract/desktop.ts'
import { outcomeOf } from '../shared/errors.ts'
import { testApp } from './test-app.ts'

/**
 * Puts a real core behind the page's bridge, for tests of the page's logic that need no DOM. A test decides when a
 * call gets through, and when a frame is drawn. Import the page's modules after this.
 */
export async function testPage() {
  const app = await testApp()
  const gates: { method: string; at: 'call' | 'reply'; pass(): Promise<void> }[] = []
  const frames = new Map<number, () => void>()
  const toasts: string[] = []
  let lastFrame = 0

  async function pass(method: string, at: 'call' | 'reply') {
    const index = gates.findIndex((gate) => gate.method === method && gate.at === at)
    if (index >= 0) await gates.splice(index, 1)[0].pass()
  }

  const prentice: Partial<Bridge> = {
    call: (domain, name, input) =>
      outcomeOf(async () => {
        await pass(`${domain}.${name}`, 'call')
        const value = structuredClone(await (app.api as any)[domain][name](input))
        await pass(`${domain}.${name}`, 'reply')
        return value
      }),
    onEvent: (listener) => app.core.events.onAny((event) => listener(structuredClone(event) as WindowEvent)),
  }
  vi.resetModules()
  vi.doMock('../renderer/ui/toast.tsx', () => ({ toast: (text: string) => toasts.push(text) }))
  vi.stubGlobal('window', { prentice, setTimeout })
  vi.stubGlobal('requestAnimationFrame', (draw: () => void) => (frames.set(++lastFrame, draw), lastFrame))
  vi.stubGlobal('cancelAnimationFrame', (frame: number) => frames.delete(frame))
  onTestFinished(() => void vi.unstubAllGlobals())

  return {
    ...app,
    toasts,
    /** Holds up the next call of a method, before the core gets it or once the core has answered. */
    hold(method: string, at: 'call' | 'reply' = 'reply') {
      const [reached, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
      gates.push({ method, at, pass: () => (reached.resolve(), released.promise) })
      return { reached: reached.promise, release: released.resolve, fail: () => released.reject(new Error('No room')) }
    },
    drawFrame() {
      const waiting = [...frames.values()]
      frames.clear()
      for (const draw of waiting) draw()
    },
  }
}
