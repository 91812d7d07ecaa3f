import { createJimp } from '@jimp/core'
import jpeg from '@jimp/js-jpeg'
import type { RunningApp } from '../../e2e/support/launch.ts'
import { type World, writeFiles } from '../../src/testing/world.ts'
import { type Figure, figureOf, under } from '../support/figures.ts'
import { longestTask } from './probes.ts'
import { CHAT_ROW, COMPOSER, LAST_WORDS, openChat } from './use.ts'

const PHOTOS = { count: 40, perMessage: 20, width: 1600, height: 1200 }

/** Noise, so that it is as large as a photo that was shrunk for sending. */
function photo(): Promise<Buffer> {
  const { width, height } = PHOTOS
  const data = Buffer.alloc(width * height * 4).map((_, at) => (at % 4 === 3 ? 255 : ((at * at) >>> 7) % 61))
  const Jimp = createJimp({ formats: [jpeg] })
  return new Jimp({ width, height, data: Buffer.from(data) }).getBuffer('image/jpeg', { quality: 80 })
}

export async function* measurePreviews({ page, api }: RunningApp, world: World, runs: number): AsyncGenerator<Figure> {
  const bytes = new Uint8Array(await photo())
  async function chatOf(title: string, attached: number, reply = ''): Promise<void> {
    const { id: chatId } = await api.chats.create({ cwd: world.cwd })
    await api.chats.update({ chatId, title })
    for (let sent = 0; sent < PHOTOS.count; sent += PHOTOS.perMessage) {
      const attachmentIds: string[] = []
      while (attachmentIds.length < attached) {
        attachmentIds.push((await api.chats.attach({ chatId, name: 'photo.jpg', bytes })).id)
      }
      world.model.queue(`${reply}${LAST_WORDS} ${title}`)
      await api.chats.run({ chatId, text: 'Look.', attachmentIds })
    }
    world.model.requests.length = 0
  }
  const rows = Array.from({ length: 30_000 }, (_, row) => `${row},Café Müller\n`)
  writeFiles(world.cwd, { 'small.csv': rows.join('') })
  await chatOf('with-photos', PHOTOS.perMessage)
  await chatOf('with-words', 0, 'See small.csv. ')
  await chatOf('with-nothing', 0)

  for (const [title, what] of [
    ['with-words', 'the same chat without photos'],
    ['with-photos', `a chat with ${PHOTOS.count} photos`],
  ] as const) {
    const samples: number[] = []
    for (let run = 0; run < runs; run++) {
      await openChat(page, 'with-nothing')
      // Thumbnails are kept for as long as the page is.
      await page.reload()
      await page.locator(CHAT_ROW).first().waitFor()
      await page.waitForTimeout(1000)
      samples.push(await openChat(page, title))
    }
    yield figureOf(`Opening ${what}`, 'ms', samples, under(150))
  }

  await openChat(page, 'with-words')
  const task = await longestTask(page, async () => {
    await page.getByRole('link', { name: 'small.csv' }).last().click()
    await page.locator(COMPOSER).pressSequentially('Typing while it loads', { delay: 30 })
  })
  yield figureOf('Longest task of the page while typing beside a preview that loads', 'ms', task, under(50))
  await page.fill(COMPOSER, '')
  await page.getByRole('button', { name: 'Close the preview' }).click()
}
