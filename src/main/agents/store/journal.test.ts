import { syncBuiltinESMExports } from 'node:module'
import fs from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testGate } from '../../../testing/gate.ts'
import { packageRoot } from '../../base/entries.ts'

test('a full disk at any write is a clear error that leaves the old version and keeps the change', async () => {
  const { approve, propose, current, first, git, expectClean } = await testGate()
  const proposal = await propose(
    { path: 'persona.md', old_text: 'brief', new_text: 'warm' },
    { path: 'memory/a.md', content: 'Tea' },
  )
  const write = fs.writeFileSync
  let writesLeft = Infinity
  const spy = vi.spyOn(fs, 'writeFileSync').mockImplementation((...args) => {
    if (writesLeft-- <= 0) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' })
    write(...args)
  })
  syncBuiltinESMExports()
  onTestFinished(() => {
    spy.mockRestore()
    syncBuiltinESMExports()
  })
  let failures = 0
  for (; ; failures++) {
    // Objects written by an earlier try would shift the count.
    await git(['prune'])
    writesLeft = failures
    const error = await approve(proposal).then(() => undefined, String)
    if (!error) break
    expect(error).toContain('The disk is full')
    // Until now even reverting failed. With space again, the change must not apply itself.
    writesLeft = Infinity
    expect((await current()).commit).toBe(first.commit)
    expect(await git(['status', '--porcelain'])).toBe('')
  }
  expect(failures).toBeGreaterThan(8)
  await expectClean()
})

test('processes that apply at once lose nothing', async () => {
  const { cli, propose, current, expectClean } = await testGate()
  const proposals = []
  for (const name of ['a', 'b', 'c']) proposals.push(await propose({ path: `memory/${name}.md`, content: name }))
  const results = await Promise.all(proposals.map(({ id }) => cli(['agent', 'apply', id, '--yes'])))
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0])
  expect((await current()).memory).toHaveLength(3)
  await expectClean()
})

test('a kill during apply or rollback leaves the old version or the new one', async () => {
  const { stdout } = await execa(process.execPath, [join(packageRoot, 'scripts/kill-test.ts'), '24'])
  expect(JSON.parse(stdout).kills).toBeGreaterThanOrEqual(24)
}, 180_000)
