import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testGate } from '../../../testing/gate.ts'
import { decodeIndex, entryOfRecord } from '../../git/index-file.ts'

test('trees and the index are ordered as git orders them', async () => {
  const { change, git, expectClean } = await testGate()
  const paths = ['a/b', 'a.b', 'a-b', 'a0', 'a b/c', '茶/x', '\u{1F375}', '\uFB00x', 'é', 'Z', 'a/b.c/d']
  await change(...paths.map((path) => ({ path, content: path })))
  expect(await git(['write-tree'])).toBe(await git(['rev-parse', 'HEAD^{tree}']))
  await expectClean()
})

test('damaged bytes never crash or hang the reader of the index', async () => {
  const { agentDir } = await testGate()
  const body = readFileSync(join(agentDir, '.git/index')).subarray(0, -20)
  const damage = async (at: number, bytes: Uint8Array, cut: number) => {
    const damaged = Buffer.concat([body.subarray(0, at), bytes, body.subarray(at + cut)])
    const index = decodeIndex(Buffer.concat([damaged, createHash('sha1').update(damaged).digest()]))
    for (const record of index?.values() ?? []) expect(entryOfRecord(record).oid).toHaveLength(40)
  }
  await fc.assert(fc.asyncProperty(fc.nat(body.length), fc.uint8Array(), fc.nat(400), damage), {
    seed: 4,
    numRuns: 1000,
  })
})
