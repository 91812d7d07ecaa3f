import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { pdfOf, xlsxOf } from '../src/testing/documents.ts'
import { call, select } from '../src/testing/model-server.ts'
import { writeFiles } from '../src/testing/world.ts'
import { answer, chooseFolder, expectReply, replies, send } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a reply shows what the turn made, and the pane follows it, with a page kept offline', async ({
  launch,
  world,
}) => {
  const { model, cwd } = world
  let connections = 0
  await using server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const outside = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  writeFiles(cwd, {
    'private.txt': 'private',
    'a.pdf': pdfOf('Invoice-100'),
    'a.xlsx': xlsxOf([[2, { t: 'n', f: 'A1*2' }]]),
    'site/data.txt': 'first',
    'site/index.html': `<img src="${outside}"><link rel="preconnect" href="${outside}"><script type="module">
      const read = (url) => fetch(url).then((reply) => (reply.ok ? reply.text() : 'refused'), () => 'refused')
      const texts = await Promise.all(['data.txt', '../private.txt', '${outside}'].map(read))
      const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: 'missing' }))
      await new Promise((resolve) => (frame.onload = resolve))
      document.body.append([...texts, typeof prentice, frame.contentDocument ? 'open' : 'closed'].join())
    </script>`,
  })
  const app = await launch()
  const { page, electron } = app
  const pane = page.getByRole('complementary', { name: 'Preview' })
  const open = (name: string) => replies(page).last().getByRole('link', { name, exact: true }).click()
  const embeddedText = () =>
    electron.evaluate(({ webContents }) => {
      const embedded = webContents.getAllWebContents().findLast((contents) => contents.getType() === 'webview')
      const text = embedded?.executeJavaScript('document.body.innerText').catch(() => '')
      // A page that is replaced meanwhile never answers.
      return Promise.race([text, new Promise((resolve) => setTimeout(resolve, 1000))]).then((found) => found ?? '')
    })

  await chooseFolder(app, cwd)
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>'
  model.queue(
    select('shell'),
    call('bash', { command: `echo '${svg}' > chart.svg; printf 'Caf\\351 M\\374ller;12,50\\n' > out.csv` }),
    `![Chart](chart.svg) ![Remote](${outside}) See a.pdf, a.xlsx and site/index.html.\n\n\`\`\`mermaid\ngraph LR\nA-->B\n\`\`\``,
  )
  await send(page, 'Make them')
  await answer(page, 'Trust this folder')
  await expectReply(page, 'See a.pdf')
  await expect(page.getByRole('img', { name: 'Chart' })).toHaveJSProperty('naturalWidth', 40)
  await expect(page.getByRole('img', { name: 'Diagram' })).toBeVisible()

  await page.getByRole('button', { name: 'Preview out.csv' }).click()
  await expect(pane.getByRole('cell', { name: 'Café Müller' })).toBeVisible()
  await expectAccessible(page)
  await app.answerPickers(join(world.root, 'copy.csv'))
  await pane.getByRole('button', { name: 'Save as…' }).click()
  await expect(page.getByText('Saved a copy')).toBeVisible()
  expect(readFileSync(join(world.root, 'copy.csv'))).toEqual(readFileSync(join(cwd, 'out.csv')))
  await page.getByRole('button', { name: 'Undo out.csv' }).click()
  await expect(pane).toContainText('The file is not here')
  expect(existsSync(join(cwd, 'out.csv'))).toBe(false)

  await open('site/index.html')
  await pane.getByRole('button', { name: 'Run scripts' }).click()
  await expect.poll(embeddedText).toContain('first,refused,refused,undefined,closed')
  writeFiles(cwd, { 'site/data.txt': 'second' })
  await expect.poll(embeddedText).toContain('second,')
  await open('a.xlsx')
  await expect.poll(embeddedText).toContain('Sales')
  await expect(pane).toContainText('Some formulas have no stored result')
  await open('a.pdf')
  await expect.poll(embeddedText).toContain('Invoice-100')
  writeFiles(cwd, { 'a.pdf': pdfOf('Invoice-250') })
  await expect.poll(embeddedText).toContain('Invoice-250')
  expect(connections).toBe(0)

  await page.keyboard.press('Escape')
  await expect(pane).toBeHidden()
})
