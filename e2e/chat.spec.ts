import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, select } from '../src/testing/model-server.ts'
import { writeFiles } from '../src/testing/world.ts'
import {
  answer,
  chooseFolder,
  composer,
  expectReply,
  newChat,
  question,
  replies,
  send,
  toolRow,
  transcript,
} from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

const lastText = (request: any) => JSON.stringify(request.messages.at(-1).content)

test('a conversation: failure and retry, branches, queue and stop, summary, and all there after a restart', async ({
  launch,
  world: { model },
}) => {
  let { page, close, electron } = await launch()
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  await expect(composer(page)).toBeFocused()
  await expectAccessible(page)

  await button(/^Use a skill/).click()
  await expect(page.getByRole('option', { name: /^calculator/ })).toBeVisible()

  await composer(page).fill('你好')
  await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await expect(composer(page)).toHaveValue('你好')

  model.queue({ status: 401, content: 'Incorrect API key provided.' })
  model.queue({ raw: (response) => response.writeHead(307, { location: `${model.url}/moved` }).end() })
  model.queue({ raw: ({ socket }) => socket?.end('HTTP/1.1 402 错误\r\nx-model: 模型\r\n\r\n参数错误') })
  model.queue({ reasoning: 'Weighing it up.', content: '**Bold** <b>raw</b>\n\n```ts\nconst a = 1\n```' })
  await send(page, 'First question')
  await expect(transcript(page).getByRole('alert')).toContainText(/key/i)
  await button('Retry').click()
  await expect(transcript(page).getByRole('alert')).toContainText(`redirects to ${model.url}/moved`)
  await button('Retry').click()
  await expect(transcript(page).getByRole('alert')).toContainText('402 参数错误')
  await button('Retry').click()
  await expectReply(page, 'Bold <b>raw</b>')
  await expect(replies(page).locator('.hljs-keyword')).toHaveText('const')
  await expect(page.getByText('Weighing it up.')).toBeHidden()
  await button('Reasoning').click()
  await expect(page.getByText('Weighing it up.')).toBeVisible()

  model.queue('Second try', 'Answer to the edit')
  await button('Answer again').click()
  await expectReply(page, 'Second try')
  await button('Previous version').click()
  await expectReply(page, 'Bold')
  await button('Edit message').click()
  await page.keyboard.type(', reworded')
  await page.keyboard.press('Enter')
  await expectReply(page, 'Answer to the edit')
  expect(lastText(model.requests.at(-1))).toContain('First question, reworded')

  model.queue({ content: 'Slowly. '.repeat(2000), pace: 20 })
  await send(page, 'Take your time')
  await expect(replies(page).last()).toContainText('Slowly.')
  await send(page, 'And then this')
  await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('And then this')
  await page.keyboard.press('Escape')
  await expect(button('Continue')).toBeVisible()
  await expect(composer(page)).toHaveValue('And then this')
  await page.keyboard.press('Enter')
  await expectReply(page, 'Done.')

  await composer(page).pressSequentially('/comp')
  await expect(page.getByRole('option', { name: /^\/compact/ })).toBeVisible()
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  const summary = page.getByRole('group', { name: 'Summary' })
  const editorCode = await electron.evaluateHandle(({ session }) => {
    const held = Promise.withResolvers<void>()
    session.defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
      url.includes('code-mirror') ? void held.promise.then(() => answer({})) : answer({}),
    )
    return held
  })
  await summary.getByRole('button', { name: 'Edit' }).click()
  await page.keyboard.type('While it ')
  await expect(page.getByRole('dialog').locator('textarea')).toHaveValue(/^While it /)
  await editorCode.evaluate((held) => held.resolve())
  await expect(page.locator('.cm-content')).toBeFocused()
  await page.keyboard.type('loads. ')
  await expect(page.locator('.cm-content')).toHaveText(/^While it loads\. \S/)
  await page.getByRole('dialog').getByRole('textbox').fill('My own summary')
  await button('Save').click()
  await expect(summary).toContainText('Edited')
  await page.getByRole('button', { name: /scripted$/ }).click()
  await page.getByRole('combobox').fill('larger')
  await page.getByRole('option', { name: /larger/ }).click()
  model.queue('After the summary')
  await send(page, 'Go on')
  await expectReply(page, 'After the summary')
  expect(JSON.stringify(model.requests.at(-1))).toContain('My own summary')
  await expectAccessible(page)

  await button(/^Context: /).click()
  await button('View last request').click()
  await expect(page.getByRole('dialog', { name: /^The request/ })).toContainText('"model": "larger"')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Escape')
  const summarised = await button(/^Context: /).getAttribute('title')
  await summary.getByRole('button', { name: 'Undo' }).press('Enter')
  await expect(summary).toContainText('Undone')
  await expect(summary.getByRole('button', { name: /summarised/ })).toBeFocused()
  await expect(button(/^Context: /)).not.toHaveAttribute('title', summarised!)
  await expect(button(/^Context: /)).toHaveAttribute('title', /^[1-9]/)

  await composer(page).fill('Half a thought')
  await close()
  ;({ page, close } = await launch())
  await expectReply(page, 'After the summary')
  await expect(composer(page)).toHaveValue('Half a thought')
})

test('work in a folder: completion, attachments, questions, output as it comes, and undoing an edit', async ({
  launch,
  world: { model, cwd },
}) => {
  writeFiles(cwd, { 'notes/plan.txt': 'ship on Monday\n' })
  const plan = join(cwd, 'notes/plan.txt')
  const app = await launch()
  const { page } = app
  await chooseFolder(app, cwd)

  const file = { name: 'brief.txt', mimeType: 'text/plain', buffer: Buffer.from('Friday is better') }
  await page.locator('input[type=file]').setInputFiles(file)
  await send(page, '/help ')
  await expect(transcript(page)).toContainText('/compact')
  await composer(page).fill('/mistyped and a long request')
  await composer(page).press('Enter')
  await expect(transcript(page)).toContainText('/mistyped is neither')
  await expect(composer(page)).toHaveValue('/mistyped and a long request')
  await composer(page).clear()

  await composer(page).pressSequentially('Fix @pla')
  await page.getByRole('option', { name: 'notes/plan.txt' }).click()
  await expect(composer(page)).toHaveValue('Fix @notes/plan.txt ')
  await composer(page).evaluate(async (area) => {
    const canvas = new OffscreenCanvas(4000, 1600)
    canvas.getContext('2d')
    const clipboardData = new DataTransfer()
    const padded = [await canvas.convertToBlob(), new Uint8Array(6_000_000)]
    clipboardData.items.add(new File(padded, 'photo.png', { type: 'image/png' }))
    area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
  })

  const edit = call('edit_file', { path: 'notes/plan.txt', old_text: 'Monday', new_text: 'Friday' })
  model.queue(select('files'), call('read_file', { path: 'notes/plan.txt' }), edit, select('shell'))
  model.queue(call('bash', { command: 'touch unwanted' }), call('bash', { command: 'expr 6 \\* 7; sleep 60' }))
  await composer(page).press('Enter')
  await expect(question(page)).toContainText('ship on Friday')
  expect(lastText(model.requests[0])).toMatch(/Friday is better.*data:image\/jpeg/)
  expect(lastText(model.requests[0]).length).toBeLessThan(100_000)
  await expectAccessible(page)
  await answer(page, 'Allow once')

  await expect(question(page)).toContainText('touch unwanted')
  await answer(page, 'No', 'Count instead')
  await expect(question(page)).toContainText('expr 6')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(toolRow(page, 'bash').last()).toContainText('42')
  expect(lastText(model.requests.at(-1))).toContain('Count instead')
  expect(existsSync(join(cwd, 'unwanted'))).toBe(false)
  await expect(page.getByRole('group', { name: 'Chat settings' })).toContainText('files, shell')
  await page.getByRole('button', { name: 'Stop', exact: true }).click()

  expect(readFileSync(plan, 'utf8')).toBe('ship on Friday\n')
  const changes = page.getByRole('group', { name: '1 file changed' })
  await changes.getByRole('button', { name: 'Undo', exact: true }).click()
  await expect(changes).toContainText('Undone')
  // The second half of a double click lands on Redo.
  await changes.getByRole('button', { name: 'Redo', exact: true }).dispatchEvent('click', { detail: 2 })
  await page.waitForTimeout(300)
  expect(readFileSync(plan, 'utf8')).toBe('ship on Monday\n')
})

test('long and many chats: a search hit, keeping the place, following the stream, word from the background, delete and undo', async ({
  launch,
  world: { model },
}) => {
  const { page, api } = await launch()
  const { id: chatId } = await api.chats.create({})
  for (let turn = 0; turn < 50; turn++) {
    await api.chats.run({ chatId, text: turn === 3 ? '我每天早上喝咖啡' : `Question ${turn}` })
  }
  await api.chats.update({ chatId, title: 'Long one' })

  const search = page.getByRole('searchbox')
  await search.fill('咖啡')
  await page.getByRole('row', { name: /咖啡/ }).click()
  await expect(transcript(page).getByText('我每天早上喝咖啡')).toBeInViewport()
  await expect(page.getByText('The reply is ready')).toBeHidden({ timeout: 3000 })
  await page.getByRole('button', { name: 'Go to the latest message' }).click()
  await expect(transcript(page).getByText('Question 49')).toBeInViewport()
  await expect(async () => {
    await transcript(page).press('Home')
    await expect(transcript(page).getByText('Question 0')).toBeInViewport({ timeout: 500 })
  }).toPass()
  await search.fill('')
  async function leaveAndReturn() {
    await page.keyboard.press('ControlOrMeta+2')
    await expect(transcript(page)).toBeHidden()
    await page.keyboard.press('ControlOrMeta+1')
  }
  await leaveAndReturn()
  await expect(transcript(page).getByText('Question 0')).toBeInViewport()

  const lines = Array.from({ length: 5000 }, (_, index) => `Line ${index}.`)
  model.queue({ content: lines.join('\n\n'), pace: 3 })
  await send(page, 'Count for me')
  await expect(transcript(page).getByText('Line 40.')).toBeAttached()
  await expect(transcript(page).getByText('Line 0.')).not.toBeInViewport()
  await transcript(page).hover()
  await page.mouse.wheel(0, -200)
  await expect(page.getByRole('button', { name: 'Go to the latest message' })).toBeVisible()
  const paragraphs = replies(page).last().locator('p')
  const written = await paragraphs.count()
  await expect(paragraphs.nth(written + 40)).toBeAttached()
  await leaveAndReturn()
  await expect(paragraphs.nth(written + 80)).toBeAttached()
  await expect(page.getByRole('button', { name: 'Go to the latest message' })).toBeVisible()
  await expect(paragraphs.nth(written + 5)).not.toBeInViewport()
  await page.getByRole('button', { name: 'Stop', exact: true }).click()

  const late = Promise.withResolvers<string>()
  model.queue(() => late.promise)
  await newChat(page)
  await send(page, 'Take a while')
  await expect(transcript(page)).toContainText('Thinking')
  await page.keyboard.press('ControlOrMeta+2')
  late.resolve('Finished at last')
  await page.getByRole('status').filter({ hasText: 'The reply is ready' }).getByRole('button', { name: 'Open' }).click()
  await expectReply(page, 'Finished at last')

  const row = page.getByRole('row', { name: /^Long one/ })
  await row.hover()
  await row.getByRole('button').click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(row).toBeHidden()
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect(page.getByRole('heading', { name: 'Long one' })).toBeVisible()

  // Nothing here waits for the window, as a quick typist does not.
  await newChat(page)
  const held = Promise.withResolvers<string>()
  model.queue(() => held.promise)
  await composer(page).fill('One thing')
  await page.keyboard.press('Enter')
  await page.keyboard.press('ControlOrMeta+n')
  await page.keyboard.type('And another')
  held.resolve('Out of sight')
  await expect(page.getByRole('img', { name: 'New reply' })).toBeVisible()
  await expect(composer(page)).toHaveValue('And another')
})

test('one turn of the wheel reaches the top of a chat that is a little taller than the window', async ({
  launch,
  world: { model },
}) => {
  const { page } = await launch()
  model.queue(Array.from({ length: 24 }, (_, index) => `Line ${index}.`).join('\n\n'))
  await send(page, 'Count for me')
  await expect(transcript(page).getByText('Line 23.')).toBeInViewport()
  await expect(transcript(page).getByText('Count for me')).not.toBeInViewport()
  await transcript(page).hover()
  await page.mouse.wheel(0, -1000)
  await expect(page.getByRole('button', { name: 'Go to the latest message' })).toBeVisible({ timeout: 3000 })
  await expect(transcript(page).getByText('Count for me')).toBeInViewport()
})
