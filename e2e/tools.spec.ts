import { readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { docxOf, pdfOf, xlsxOf } from '../src/testing/documents.ts'
import { call, select } from '../src/testing/model-server.ts'
import { writeFiles } from '../src/testing/world.ts'
import { answer, chooseFolder, expectReply, question, send } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

const results = (request: any) =>
  request.messages.filter(({ role }: any) => role === 'tool').map(({ content }: any) => content)

test('fixing a bug takes one question, and Settings takes the trust back', async ({ launch, world }) => {
  const { model, cwd } = world
  writeFiles(cwd, {
    'sum.js': 'exports.sum = (a, b) => a - b\n',
    'test.js': "require('assert').equal(require('./sum').sum(2, 2), 4); console.log('passed')\n",
    'bug.pdf': pdfOf('Sums 有误'),
    'bug.docx': docxOf(['合计不对']),
    'bug.xlsx': xlsxOf([['expected', 4]]),
  })
  const app = await launch()
  const { page } = app
  await chooseFolder(app, cwd)
  model.queue(
    select('files'),
    select('shell'),
    ...['bug.pdf', 'bug.docx', 'bug.xlsx'].map((path) => call('read_file', { path })),
    call('search_files', { pattern: 'exports', glob: '*.js' }),
    call('edit_file', { path: 'sum.js', old_text: 'a - b', new_text: 'a + b' }),
    call('bash', { command: 'node test.js; touch ../escaped 2>/dev/null || echo held' }),
    'Fixed.',
  )
  await send(page, 'Fix the bug')
  await answer(page, 'Trust this folder')
  await expectReply(page, 'Fixed.')
  expect(results(model.requests.at(-1)).slice(2)).toEqual([
    '[Page 1]\nSums 有误',
    '合计不对',
    '[Sheet: Sales]\nrow| A,B\n1| expected,4',
    'sum.js:1: exports.sum = (a, b) => a - b',
    'Changed sum.js (+1 -1 lines).',
    'passed\nheld',
  ])
  expect(readdirSync(cwd)).toHaveLength(5)

  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('row', { name: 'Tools and access' }).click()
  await page.getByRole('button', { name: `Remove ${cwd}` }).click()
  await expect(page.getByText('No folder is trusted yet.')).toBeVisible()
})

test('a command asks to read elsewhere, and the header and /allowed withdraw what the chat allowed', async ({
  launch,
  world,
}) => {
  const { model, cwd, userHome } = world
  writeFiles(userHome, { 'Documents/tax.txt': '42' })
  const app = await launch()
  const { page } = app
  await chooseFolder(app, cwd)
  const command = 'cat ~/Documents/tax.txt'
  model.queue(
    select('shell'),
    call('bash', { command }),
    call('bash', { command, read: ['~/Documents/tax.txt'] }),
    'Done.',
  )
  await send(page, 'Read my tax')
  await answer(page, 'For this chat')
  await expect(question(page)).toContainText('Read this?')
  await answer(page, 'For this chat')
  await expectReply(page, 'Done.')
  expect(results(model.requests.at(-1)).slice(1)).toEqual([expect.stringContaining('call again with read:'), '42'])

  const grants = page.getByRole('button', { name: 'Allowed for this chat' })
  await grants.click()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Remove All sandboxed commands' }).click()
  await expect(grants).toHaveText('1')
  await page.keyboard.press('Escape')
  await send(page, '/allowed withdraw 1')
  await expect(grants).toBeHidden()
})

test('a pasted MCP config is reviewed without its secret, and then works', async ({ launch, world }) => {
  const { page } = await launch()
  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('row', { name: 'Tools and access' }).click()
  await page.getByRole('button', { name: 'Add servers' }).click()
  const script = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js')
  const disk = { command: 'node', args: [script, world.cwd], env: { DISK_TOKEN: 'pasted-secret' } }
  await page.getByRole('textbox', { name: 'Config' }).fill(JSON.stringify({ mcpServers: { disk } }))
  await page.getByRole('button', { name: 'Continue' }).click()

  await expect(page.getByRole('dialog').getByText('${DISK_TOKEN}')).toBeVisible()
  await page.getByRole('checkbox', { name: /accept the risk/ }).check()
  await page.getByRole('button', { name: 'Apply', exact: true }).click()
  const server = page.getByRole('group', { name: 'disk' })
  await server.getByRole('button', { name: 'Test' }).click()
  await expect(server).toContainText(/It works, and has \d+ tools/, { timeout: 20_000 })
  await expectAccessible(page)
})
