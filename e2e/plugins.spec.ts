import { join } from 'node:path'
import { writeFiles } from '../src/testing/world.ts'
import { answer, expectReply, question, send } from './support/chat.ts'
import { button, dialog } from './support/review.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a plugin is installed from a marketplace, and its command asks before it runs anything', async ({
  launch,
  world,
}) => {
  const plugins = [
    { name: 'greeter', source: './greeter' },
    { name: 'c-lsp', source: './c-lsp', lspServers: { clangd: {} } },
  ]
  writeFiles(join(world.root, 'market'), {
    '.claude-plugin/marketplace.json': JSON.stringify({ plugins }),
    'greeter/commands/greet.md': 'Repeat: !`echo $1-$((6 * 7))`',
    'c-lsp/README.md': 'Only a language server.',
  })
  const { page } = await launch()
  await button(page, 'Skills').click()
  await button(page, 'Install skills').click()
  await dialog(page).getByLabel('Git address, folder or zip').fill(join(world.root, 'market'))
  await page.keyboard.press('Enter')
  await dialog(page).getByText('c-lsp').click()
  await expect(dialog(page)).toContainText('does not run language servers: clangd')
  await dialog(page).getByRole('checkbox', { name: 'greeter' }).check()
  await expectAccessible(page)
  await button(page, 'Install…').click()
  await button(page, 'Apply').click()
  await button(page, 'Use in a chat').click()

  world.model.queue(({ messages }) => /Ada-42/.exec(JSON.stringify(messages))?.[0] ?? 'No output')
  await send(page, '/greet Ada')
  await expect(question(page)).toContainText('echo Ada-$((6 * 7))')
  await answer(page, 'Allow once')
  await expectReply(page, 'Ada-42')
})
