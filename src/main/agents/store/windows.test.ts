import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { expect, onTestFinished, test, vi } from 'vitest'
import { skillText, testGate } from '../../../testing/gate.ts'

const locked = () => Object.assign(new Error('operation not permitted'), { code: 'EPERM' })

/** Refuses, as Windows does, to rename, remove or open for writing a path for which `isHeld` says so. */
function actAsWindows(isHeld: (path: string) => boolean) {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  for (const name of ['renameSync', 'rmSync', 'openSync'] as const) {
    const real = fs[name] as (...args: any[]) => any
    vi.spyOn(fs, name).mockImplementation((path: any, ...rest: any[]) => {
      if ((name !== 'openSync' || rest[0] === 'r+') && isHeld(String(path))) throw locked()
      return real(path, ...rest)
    })
  }
  syncBuiltinESMExports()
}

function restoreAfterwards() {
  onTestFinished(() => {
    vi.restoreAllMocks()
    syncBuiltinESMExports()
  })
}

test('changes go through while a virus scanner holds each file for a moment', async () => {
  const { agents, change, current, expectClean } = await testGate()
  await change({ path: 'memory/a.md', content: 'Tea' })
  restoreAfterwards()
  let calls = 0
  actAsWindows(() => calls++ % 2 === 0)
  await change({ path: 'memory/a.md', delete: true }, { path: 'memory/b.md', content: 'Milk' })
  await agents.restore(await agents.delete({ agentId: (await agents.create({ name: 'Ada' })).id }))
  vi.restoreAllMocks()
  expect(calls).toBeGreaterThan(20)
  expect((await current()).memory).toEqual([{ path: 'memory/b.md', text: 'Milk' }])
  await expectClean()
})

test('an agent’s folder is no longer watched when it goes to the trash', async () => {
  const { agents, api, approve } = await testGate({ watch: true })
  restoreAfterwards()
  const watched = new Map<fs.FSWatcher, string>()
  const { watch } = fs
  vi.spyOn(fs, 'watch').mockImplementation((path: any, ...rest: any[]) => {
    const watcher = (watch as any)(path, ...rest)
    const close = watcher.close.bind(watcher)
    watched.set(watcher, path)
    return Object.assign(watcher, { close: () => (watched.delete(watcher), close()) })
  })
  syncBuiltinESMExports()
  const { id: agentId, dir } = await agents.create({ name: 'Ada' })
  await approve(await agents.propose({ agentId, changes: [{ path: 'skills/a/SKILL.md', content: skillText('a') }] }))
  await api.skills.list({ agentId })
  const isWatched = (folder: string) => [...watched.values()].some((path) => path.startsWith(folder))
  expect(isWatched(dir)).toBe(true)
  actAsWindows(isWatched)
  await agents.delete({ agentId })
  expect(await agents.trash()).toMatchObject([{ agentId }])
})
