import { call, select } from '../src/testing/model-server.ts'
import { writeFiles } from '../src/testing/world.ts'
import { answer, chooseFolder, expectReply, send } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

/** Answers as SearXNG does. */
const SERVER = `require('http').createServer((request, response) => {
  response.end(JSON.stringify({ results: [{ title: 'Roasting', url: 'https://example.com/roast', content: 'At 200 °C' }] }))
}).listen(0, '127.0.0.1')`

test('a job serves on after its turn, is chosen for web search, and ends with Stop', async ({ launch, world }) => {
  test.skip(process.platform !== 'linux', 'Only there can a sandboxed command listen')
  const { model, cwd } = world
  writeFiles(cwd, { 'server.cjs': SERVER })
  const app = await launch()
  const { page } = app
  await chooseFolder(app, cwd)
  model.queue(select('shell'), call('bash', { command: 'node server.cjs', background: true }), 'It runs.')
  await send(page, 'Start the server')
  await answer(page, 'Allow once')
  await expectReply(page, 'It runs.')
  const jobs = page.getByRole('list', { name: 'Background commands' })
  const link = (await jobs.getByRole('link').getAttribute('href'))!
  await expectAccessible(page)

  model.queue(
    select('web'),
    call('web_search', { query: 'roasting coffee' }),
    'See [Roasting](https://example.com/roast).',
  )
  await send(page, 'How is coffee roasted?')
  await page.getByRole('radio', { name: /SearXNG/ }).check()
  await page.getByRole('radio', { name: /SearXNG/ }).press('Enter')
  await page.getByRole('textbox', { name: 'Address' }).fill(link)
  await page.getByRole('textbox', { name: 'Address' }).press('Enter')
  await expectReply(page, 'See Roasting')
  expect(model.requests.at(-1).messages.at(-1).content).toContain('[Roasting](https://example.com/roast)')

  await jobs.getByRole('button', { name: 'Stop node server.cjs' }).click()
  await expect(jobs).toBeHidden()
  await expect(fetch(link)).rejects.toThrow('fetch failed')
})
