import type { Page } from '@playwright/test'

// These find things by their English names. Only the top dialog, or else the page, can be reached.

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last()
export const choose = (page: Page, name: string | RegExp) => page.getByRole('radio', { name }).last().click()
export const dialog = (page: Page) => page.getByRole('dialog').last()
export const addedLines = (page: Page) => page.getByRole('group', { name: 'Changes' }).last().getByRole('insertion')

/** Types at the end of a file that is open in an editor. */
export async function appendTo(page: Page, path: string, text: string) {
  await page.getByRole('textbox', { name: path }).last().press('ControlOrMeta+End')
  await page.keyboard.insertText(text)
}
