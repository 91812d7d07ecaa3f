import { createCipheriv } from 'node:crypto'
import { createJimp } from '@jimp/core'
import jpeg from '@jimp/js-jpeg'
import png from '@jimp/js-png'
import { expect, test } from 'vitest'
import { shrunkSize } from '../../shared/images.ts'
import { readDocument } from './read-document.ts'

const Jimp = createJimp({ formats: [jpeg, png] })
const noise = (length: number) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(length))

test('a large picture becomes a smaller JPEG, white where it was transparent', async () => {
  const data = noise(800 * 800 * 4).fill(0, 0, 800 * 32 * 4)
  const file = await new Jimp({ width: 800, height: 800, data }).getBuffer('image/png')
  const { image } = (await readDocument('noise.png', file)) as any
  const bytes = Buffer.from(image.base64, 'base64')
  expect([image.mediaType, bytes.length < file.length / 3]).toEqual(['image/jpeg', true])
  expect((await Jimp.fromBuffer(bytes)).getPixelColor(5, 5)).toBe(0xffffffff)
  expect(shrunkSize({ width: 8000, height: 2000 })).toEqual({ width: 4000, height: 1000 })
})

test('a large picture that cannot be decoded is passed on as it is', async () => {
  const file = Buffer.concat([Buffer.from('\x89PNG', 'latin1'), noise(2 ** 20)])
  expect(await readDocument('odd.png', file)).toEqual({
    image: { mediaType: 'image/png', base64: file.toString('base64') },
  })
})
