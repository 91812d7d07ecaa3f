import type { Page } from '@playwright/test'
import type { RunningApp } from '../../e2e/support/launch.ts'
import type { Bridge } from '../../src/shared/contract/desktop.ts'

/** The page's way to the core. */
declare const prentice: Bridge

interface TraceEvent {
  name: string
  pid: number
  tid: number
  dur?: number
  args?: { name?: string }
}

/** Something on the page: the first visible match of a CSS selector that holds the text. */
export type Spot = readonly [selector: string, text: string, typed?: string]

/**
 * Clicks or types into each spot as it appears, and returns the milliseconds from the first until the last is drawn.
 * The last is only waited for. Timed in the page, to leave the driver out.
 */
export function timeSteps(page: Page, ...spots: Spot[]): Promise<number> {
  return page.evaluate(async (steps) => {
    async function drawn([selector, text]: Spot): Promise<HTMLElement> {
      for (const deadline = performance.now() + 120_000; performance.now() < deadline; ) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
        const found = document
          .querySelectorAll<HTMLElement>(selector)
          .values()
          .find(
            (element) => element.textContent.includes(text) && element.checkVisibility({ visibilityProperty: true }),
          )
        if (found) return found
      }
      throw new Error(`No ${selector} showed "${text}". The page says: ${document.body.innerText.slice(-1500)}`)
    }
    let startedAt = 0
    for (const step of steps) {
      const element = await drawn(step)
      startedAt ||= performance.now()
      if (step === steps.at(-1)) break
      if (step[2] === undefined) element.click()
      else {
        element.focus()
        document.execCommand('selectAll')
        document.execCommand('insertText', false, step[2])
      }
    }
    return performance.now() - startedAt
  }, spots)
}

/** The longest task of the page's thread during `work`, from Chromium's trace. */
export async function longestTask(page: Page, work: () => Promise<unknown>): Promise<number> {
  const session = await page.context().newCDPSession(page)
  const events: TraceEvent[] = []
  session.on('Tracing.dataCollected', ({ value }) => events.push(...(value as unknown as TraceEvent[])))
  const includedCategories = ['disabled-by-default-devtools.timeline', '__metadata']
  await session.send('Tracing.start', { traceConfig: { includedCategories } })
  await work()
  await Promise.all([new Promise((end) => session.once('Tracing.tracingComplete', end)), session.send('Tracing.end')])
  await session.detach()
  const thread = events.find(({ args }) => args?.name === 'CrRendererMain')
  const tasks = events.filter(({ name, pid, tid }) => name === 'RunTask' && pid === thread?.pid && tid === thread.tid)
  return tasks.map(({ dur = 0 }) => dur / 1000).reduce((longest, time) => Math.max(longest, time))
}

/** During `work`: the longest delay of the main thread's timers, and the longest wait for a trivial call to the core. */
export async function longestBlocks(
  { electron, page }: RunningApp,
  work: () => Promise<unknown>,
): Promise<{ main: number; core: number }> {
  const delays = await electron.evaluateHandle(() => {
    const pulse = { longest: 0, isRead: false, last: performance.now() }
    const timer = setInterval(() => {
      if (pulse.isRead) clearInterval(timer)
      pulse.longest = Math.max(pulse.longest, performance.now() - pulse.last)
      pulse.last = performance.now()
    }, 2)
    return pulse
  })
  const waits = await page.evaluateHandle(() => {
    const pulse = { longest: 0, isRead: false }
    const timer = setInterval(() => {
      if (pulse.isRead) clearInterval(timer)
      const sentAt = performance.now()
      void prentice.call('chats', 'commands', undefined).then(() => {
        pulse.longest = Math.max(pulse.longest, performance.now() - sentAt)
      })
    }, 10)
    return pulse
  })
  await work()
  await page.waitForTimeout(100)
  // The timers clear themselves: the inspector can run this in the middle of Node's timer code, and break its queue.
  const read = (pulse: { longest: number; isRead: boolean }): number => {
    pulse.isRead = true
    return pulse.longest
  }
  return { main: await delays.evaluate(read), core: await waits.evaluate(read) }
}
