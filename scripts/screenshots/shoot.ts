import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import type { World } from '../../src/testing/world.ts'
import { projectRoot } from '../run-script.ts'

const MAX_BYTES = 150_000

/** Saves the window, or one part of it, in docs/images. A picture that would show a path of this machine is refused. */
export async function shoot(page: Page, world: World, name: string, part?: Locator): Promise<void> {
  await page.mouse.move(0, 0)
  await page.evaluate('document.activeElement.blur()')
  const text = await (part ?? page.locator('body')).innerText()
  const path = [world.root, projectRoot].find((folder) => text.includes(folder))
  if (path) throw new Error(`${name} would show ${path}.`)
  const picture = await (part ?? page).screenshot({ animations: 'disabled', scale: 'css' })
  if (picture.length > MAX_BYTES) throw new Error(`${name} would be ${picture.length} bytes, over ${MAX_BYTES}.`)
  writeFileSync(join(projectRoot, 'docs', 'images', name), picture)
  console.log(`docs/images/${name}`)
}
