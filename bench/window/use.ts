import type { Page } from '@playwright/test'
import type { RunningApp } from '../../e2e/support/launch.ts'
import type { World } from '../../src/testing/world.ts'
import { markdownOf } from '../support/generated-text.ts'
import { type Spot, timeSteps } from './probes.ts'

export const CHAT_ROW = '[role=gridcell]'
export const COMPOSER = 'textarea[aria-label=Message]'
export const MESSAGE = '[role=log] article'
export const LAST_WORDS = 'That is all of'

export const screen = (name: string): Spot => [`nav button[aria-label=${name}]`, '']
export const button = (text: string): Spot => ['button:enabled', text]
export const dialogButton = (text: string): Spot => ['[role=dialog] button:enabled', text]
export const tab = (name: string): Spot => ['[role=radiogroup] label', name]
export const message = (text: string): Spot => [MESSAGE, text]

export function openChat(page: Page, id: string): Promise<number> {
  return timeSteps(page, [CHAT_ROW, id], message(`${LAST_WORDS} ${id}`))
}

export const openChats = (page: Page): Promise<number> => timeSteps(page, screen('Chats'), [COMPOSER, ''])
export const openSkills = (page: Page): Promise<number> =>
  timeSteps(page, screen('Skills'), ['[aria-label=Skills] [role=row]', ''])

export async function change({ api }: RunningApp, path: string, content: string, intent: string): Promise<void> {
  const { id, hash } = await api.agents.propose({ intent, changes: [{ path, content }] })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
}

/** A little of everything: a chat with a long reply, a search of chats and one of skills, a change to the agent. */
export async function useOnce(app: RunningApp, world: World, round: number): Promise<void> {
  const { page } = app
  const search = async (query: string, hit: string): Promise<void> => {
    await page.fill('input[type=search]', query)
    await page.locator(hit).first().waitFor()
    await page.waitForTimeout(300)
    await page.fill('input[type=search]', '')
  }
  await page.keyboard.press('ControlOrMeta+n')
  await page.locator('[role=log]').waitFor({ state: 'detached' })
  world.model.queue({ content: `${markdownOf(1500)}${LAST_WORDS} round ${round}`, pace: 2 })
  await page.fill(COMPOSER, `Review the release notes, round ${round}`)
  await page.press(COMPOSER, 'Enter')
  await page.locator(MESSAGE, { hasText: `${LAST_WORDS} round ${round}` }).waitFor()
  await search('budget report', '[role=row] mark')
  await openSkills(page)
  await search('deploy cloud', '[role=row]')
  await change(app, 'memory/round.md', `This is round ${round}.\n`, `Count round ${round}`)
  await openChats(page)
  world.model.requests.length = 0
}
