import { expect, type Page } from '@playwright/test'

// These find things by their English names.

export const composer = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true })
export const transcript = (page: Page) => page.getByRole('log', { name: 'Messages' })
export const replies = (page: Page) => transcript(page).getByRole('article', { name: 'Reply' })
export const question = (page: Page) => page.getByRole('group', { name: 'Permission request' })
/** The row of a tool call, by the tool's own name, such as `bash`. Its first button opens it. */
export const toolRow = (page: Page, tool: string) => transcript(page).getByRole('group', { name: tool, exact: true })

export async function send(page: Page, text: string) {
  await composer(page).fill(text)
  await composer(page).press('Enter')
  await expect(composer(page)).toHaveValue('')
}

/** Waits until the last reply holds this text and the turn has ended. */
export async function expectReply(page: Page, text: string | RegExp) {
  await expect(replies(page).last()).toContainText(text, { timeout: 20_000 })
  await expect(page.getByRole('button', { name: 'Stop', exact: true })).toBeHidden({ timeout: 20_000 })
}

export async function answer(
  page: Page,
  choice: 'Allow once' | 'For this chat' | 'Always' | 'Trust this folder' | 'No',
  reason?: string,
) {
  const asked = await question(page).elementHandle()
  if (reason) await question(page).getByRole('textbox').fill(reason)
  await question(page).getByRole('button', { name: choice, exact: true }).click()
  await asked?.waitForElementState('hidden')
}

export async function newChat(page: Page) {
  await page.keyboard.press('ControlOrMeta+n')
  await expect(page.getByRole('heading', { name: 'New chat' })).toBeVisible()
}

/** Gives the chat on the screen a working folder. */
export async function chooseFolder(app: { page: Page; answerPickers(path: string): Promise<unknown> }, folder: string) {
  await app.answerPickers(folder)
  await app.page.getByRole('button', { name: /^Working folder/ }).click()
  await app.page.getByRole('menuitem', { name: 'Choose a folder…' }).click()
  await expect(app.page.getByRole('button', { name: /^Working folder/ })).toHaveAttribute('title', folder)
}
