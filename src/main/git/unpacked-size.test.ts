import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitFiles } from '../../testing/git-server.ts'
import { testWorld } from '../../testing/test-app.ts'
import { unpacksToMoreThan } from './unpacked-size.ts'

test('measures loose objects and packs as git does, deltas by their result', async () => {
  const world = await testWorld()
  const text = Array.from({ length: 5000 }, (_, at) => `line ${at}\n`).join('')
  const dir = await commitFiles(world, 'shared', { a: text, b: `${text}more`, c: `${text}still more` })
  const git = (...args: string[]) => world.git(args, dir)
  const exceeds = (limit: number, file: string) => unpacksToMoreThan(limit, file, readFileSync(file))

  const oid = await git('rev-parse', 'HEAD:a')
  const loose = join(dir, '.git/objects', oid.slice(0, 2), oid.slice(2))
  expect([await exceeds(text.length - 1, loose), await exceeds(text.length + 20, loose)]).toEqual([true, false])

  const sizes = await git('cat-file', '--batch-all-objects', '--batch-check=%(objectsize)')
  const total = sizes.split('\n').reduce((sum, size) => sum + Number(size), 0)
  for (const byOffset of [true, false]) {
    await git('-c', `repack.useDeltaBaseOffset=${byOffset}`, 'repack', '-adf')
    const packs = join(dir, '.git/objects/pack')
    const pack = join(packs, readdirSync(packs).find((name) => name.endsWith('.pack'))!)
    expect([await exceeds(total - 1, pack), await exceeds(total, pack)]).toEqual([true, false])
  }
})
