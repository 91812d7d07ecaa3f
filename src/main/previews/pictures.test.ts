import tiff from 'utif2'
import { expect, test } from 'vitest'
import { testApp } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

const PIXELS_AT = 1000

test('a scan of several pages shows each as a picture', async () => {
  // A grey pixel to a page: its width, height, bits, compression, colour model, place, channels and length.
  const pageOf = (at: number) => ({
    t256: [1],
    t257: [1],
    t258: [8],
    t259: [1],
    t262: [1],
    t273: [PIXELS_AT + at],
    t277: [1],
    t279: [1],
  })
  const file = Buffer.alloc(PIXELS_AT + 2)
  file.set(new Uint8Array(tiff.encode([pageOf(0), pageOf(1)] as never)))
  file.set([0, 255], PIXELS_AT)
  const { api, cwd } = await testApp()
  writeFiles(cwd, { 'fax.tif': file })
  const { id: chatId } = await api.chats.create({ cwd })

  const [first, second, past] = await Promise.all(
    [1, 2, 3].map((page) => api.previews.reading({ chatId, path: 'fax.tif', page })),
  )
  expect(first).toEqual({ dataUrl: expect.stringMatching(/^data:image\/jpeg/), pageCount: 2 })
  expect(second).not.toEqual(first)
  expect(past).toEqual(second)
})
