import { composer, expectReply, newChat, send, transcript } from './support/chat.ts'
import { button } from './support/review.ts'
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
