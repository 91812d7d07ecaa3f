import { expect, test } from 'vitest'
import { readInPages } from './read-in-pages.ts'

const namesOf = (count: number) => Array.from({ length: count }, (_, at) => `row ${at}`)

async function readFrom(list: string[], wanted: number, afterPage = () => {}) {
  const asked: { limit: number; last?: string }[] = []
  const [rows] = await readInPages(wanted, {
    async read({ offset, limit }, last: string | undefined) {
      asked.push({ limit, last })
      const page = list.slice(offset, offset + limit)
      afterPage()
      return page
    },
    rowsOf: (page) => page,
    keyOf: (row) => row,
  })
  return { rows, asked }
}

test.each([
  [0, 100, [100]],
  [2400, 100, [100]],
  [2400, 2000, [1000, 1000]],
  [2400, 2100, [1000, 1000, 100]],
  [2000, Infinity, [1000, 1000, 1000]],
])('of %i rows, %d are read in pages of %j', async (count, wanted, limits) => {
  const { rows, asked } = await readFrom(namesOf(count), wanted)
  expect(rows).toEqual(namesOf(Math.min(count, wanted)))
  expect(asked.map(({ limit }) => limit)).toEqual(limits)
  expect(asked.map(({ last }) => last)).toEqual([undefined, 'row 999', 'row 1999'].slice(0, limits.length))
})

test('a row that a newcomer pushes into the next page is given once', async () => {
  const list = namesOf(1400)
  const { rows } = await readFrom(list, Infinity, () => void list.unshift('new'))
  expect(rows).toEqual(namesOf(1400))
})
