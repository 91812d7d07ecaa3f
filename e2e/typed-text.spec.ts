import { teach } from '../src/testing/taught-model.ts'
import { writeFiles } from '../src/testing/world.ts'
import { composer, expectReply, newChat, send, transcript } from './support/chat.ts'
import { addedLines, appendTo, button, choose, dialog } from './support/review.ts'
import { expect, test } from './support/test.ts'

test('a slow attachment, what is typed meanwhile and an edit of a message outlive another chat and a restart', async ({
  launch,
  world,
}) => {
  let { page, close } = await launch()
  const editor = () => page.getByRole('textbox', { name: 'Edit message' })
  const backToChat = () => page.getByRole('row').first().click()
  world.model.queue({ content: 'Hello.' })
  await send(page, 'First question')
  await expectReply(page, 'Hello.')
  await transcript(page).getByText('First question').hover()
  await button(page, 'Edit message').click()
  await editor().fill('A better question')

  await page.evaluate(() => {
    const { bytes } = Blob.prototype
    const slow = new Promise((resolve) => Object.assign(window, { finishReading: resolve }))
    Blob.prototype.bytes = function () {
      return slow.then(() => bytes.call(this))
    }
  })
  await page.locator('input[type=file]').setInputFiles({ name: 'slow.txt', mimeType: '', buffer: Buffer.from('Slow') })
  await newChat(page)
  await backToChat()
  await expect(transcript(page)).toContainText('Hello.')
  await composer(page).fill('Typed meanwhile')
  await page.evaluate(() => (window as any).finishReading())
  await expect(page.getByRole('button', { name: /Remove.*slow\.txt/ })).toBeVisible()
  await expect(editor()).toHaveValue('A better question')

  await close()
  ;({ page } = await launch())
  await expect(composer(page)).toHaveValue('Typed meanwhile')
  await expect(page.getByRole('button', { name: /Remove.*slow\.txt/ })).toBeVisible()
  await expect(editor()).toHaveValue('A better question')
})

const path = 'memory/rules.md'
const rules = (...lines: string[]) => lines.map((line) => `- ${line}\n`).join('')

test('an edit of a proposal outlives a restart, and is merged with what happened meanwhile', async ({
  launch,
  world,
}) => {
  let { page, api, close } = await launch()
  await teach(api, 'Rules', { path, content: rules('Drink tea', 'Walk') })
  writeFiles(world.agentDir, { [path]: rules('Drink tea', 'Walk', 'Read') })
  await button(page, 'Agent').click()
  await choose(page, /^Waiting/)
  await button(page, 'Edit').click()
  await appendTo(page, path, rules('Swim'))
  writeFiles(world.agentDir, { [path]: rules('Sing', 'Drink tea', 'Walk', 'Read') })
  await teach(api, 'Milk', { path, old_text: 'tea', new_text: 'milk' })
  await close()
  ;({ page, api } = await launch())
  await button(page, 'Review my edits').click()
  await expect(addedLines(page)).toHaveText(['- Sing', '- Read', '- Swim'])

  await button(page, 'Edit').click()
  await appendTo(page, path, rules('Nap'))
  await api.agents.apply((await api.agents.pending({}))[0]!)
  await expect(page.getByText('Your edits will become a new change')).toBeVisible()
  await button(page, 'Review my edits').click()
  await expect(addedLines(page)).toHaveText(['- Nap'])
  await button(page, 'Apply').click()
  await expect
    .poll(async () => (await api.agents.file({ path })).text)
    .toBe(rules('Sing', 'Drink milk', 'Walk', 'Read', 'Swim', 'Nap'))
})

test('a draft declined in a conflict gives way to the current text, and quitting leaves no rollback waiting', async ({
  launch,
  world,
}) => {
  const { page, api, close } = await launch()
  const editor = page.getByRole('textbox', { name: path })
  await teach(api, 'Rules', { path, content: '- Drink tea' })
  await button(page, 'Agent').click()
  await page.getByRole('row', { name: /rules/i }).click()
  await appendTo(page, path, ' daily')
  await teach(api, 'Milk', { path, old_text: 'tea', new_text: 'milk' })
  await button(page, 'Save…').click()
  await choose(page, /Keep what the agent has now/)
  await button(page, 'Continue').click()
  await expect(button(page, 'Bring back')).toBeVisible()
  await button(page, 'Close').click()
  await expect(editor).toHaveText('- Drink milk')
  expect(await api.agents.discarded({})).toHaveLength(1)

  await choose(page, 'History')
  await page.getByRole('row', { name: /Rules/ }).hover()
  await page.getByRole('row', { name: /Rules/ }).getByRole('button', { name: 'Roll back' }).click()
  await expect(dialog(page)).toContainText('will be undone')
  await close()
  expect((await world.cli(['agent', 'pending', '--json'])).stdout).toBe('[]')
})
