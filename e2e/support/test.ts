import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { test as base, expect, type Page } from '@playwright/test'
import { ensureDisplay } from '../../scripts/machine/display.ts'
import { createWorld, type World } from '../../src/testing/world.ts'
import { type LaunchOptions, launchApp, type RunningApp } from './launch.ts'

export { expect }

type Launch = (options?: LaunchOptions) => Promise<RunningApp>

export const test = base.extend<{ world: World; launch: Launch }, { display: undefined }>({
  // One for each worker: a window that opens over another takes the pointer from it, and what was hovered is hidden.
  display: [
    async ({}, use) => {
      const stop = await ensureDisplay()
      await use(undefined)
      stop()
    },
    { scope: 'worker', auto: true },
  ],
  async world({}, use) {
    const world = await createWorld()
    await use(world)
    world.destroy()
  },
  async launch({ world }, use, testInfo) {
    const apps: RunningApp[] = []
    await use(async (options) => {
      apps.push(await launchApp(world, options))
      return apps.at(-1)!
    })
    for (const app of apps.filter(({ page }) => !page.isClosed())) {
      if (testInfo.errors.length > 0) await app.page.screenshot({ path: testInfo.outputPath('failure.png') })
      await app.close()
    }
    expect(apps.flatMap((app) => app.errors)).toEqual([])
  },
})

/** Fails on any serious or critical axe finding in what the window shows now. */
export async function expectAccessible(page: Page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'))
  const findings = await page.evaluate(async () => {
    // Contrast measured in the middle of a fade is not what anyone reads.
    const fades = document.getAnimations().filter((fade) => fade.effect?.getTiming().iterations !== Infinity)
    await Promise.allSettled(fades.map((fade) => fade.finished))
    const { violations } = await (window as any).axe.run({ exclude: '[data-base-ui-focus-guard]' })
    return violations
      .filter(({ impact }: any) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }: any) => nodes.map((node: any) => `${id}: ${node.html}\n${node.failureSummary}`))
  })
  expect(findings).toEqual([])
}
