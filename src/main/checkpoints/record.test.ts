import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { undoBench } from '../../testing/undo-bench.ts'
import { writeFiles } from '../../testing/world.ts'

const TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n'
const MEGABYTE = 1024 * 1024

const storeBytes = (home: string) =>
  readdirSync(join(home, 'checkpoints'), { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'latin1') : []))
    .join('')

describe.skipIf(process.platform === 'win32')('recording', () => {
  test('leaves out only what can provably be made again', async () => {
    const kept = ['build/a', 'lone/node_modules/a', 'work/pyvenv.cfg', 'work/mine.py', 'fake/CACHEDIR.TAG']
    const regenerable = ['node_modules/a/b', '__pycache__/a.pyc', '.venv/pyvenv.cfg', '.venv/lib/a', 'target/a']
    const files = Object.fromEntries([...kept, ...regenerable, 'package.json'].map((name) => [name, '1']))
    const { act, tree, chatId, checkpoints } = await undoBench({ ...files, 'target/CACHEDIR.TAG': TAG })
    await checkpoints.undo(await act('rm -r ./* .venv'))
    const isFile = ([, what]: string[]) => what?.startsWith('file')
    expect(Object.keys(Object.fromEntries(Object.entries(tree()).filter(isFile))).sort()).toEqual(
      [...kept, 'package.json'].sort(),
    )
    const [turn] = await checkpoints.turns({ chatId })
    const named = turn?.files.filter(({ kind }) => kind === 'regenerable').map(({ name }) => name)
    expect(named).toEqual(['.venv', '__pycache__', 'node_modules', 'target'])
    expect(turn?.counts.undoable).toBe(0)
  })

  test('does not take a folder that it starts or stops looking into for added or deleted files', async () => {
    const { act, listed } = await undoBench({ 'package.json': '{}', 'node_modules/a': 'a', 'src/a': 'a', 'src/b': 'b' })
    await act(`rm package.json src/a; printf '${TAG}' > src/CACHEDIR.TAG`)
    expect(await listed()).toEqual(['added src/CACHEDIR.TAG', 'deleted package.json', 'deleted src/a'])
    await act('rm src/b')
    expect(await listed()).toEqual(['deleted src/b'])
  })

  test('sees a write that keeps the size and the time, and nothing in a touch', async () => {
    const { act, listed } = await undoBench({ a: 'aaa', b: 'b' })
    await act('cp -p a ../was; printf bbb > a; touch -r ../was a; touch b')
    expect(await listed()).toEqual(['changed a'])
  })

  test('does not count what another chat, in another process, does meanwhile', async () => {
    const { act, sh, read, listed, world, api, checkpoints } = await undoBench({ shared: '1\n2\n3\n4\n' })
    const other = await undoBench({}, world)
    await api.chats.create({ id: 'other' })
    const turn = await act(async () => {
      await sh('echo mine > mine; sed -i.bak s/1/one/ shared; rm shared.bak')
      await other.act('echo theirs > theirs; echo 5 >> shared', { chatId: 'other' })
    })
    expect(await listed()).toEqual(['added mine', 'changed shared'])
    await checkpoints.undo(turn)
    expect([read('shared'), read('theirs')]).toEqual(['1\n2\n3\n4\n5\n', 'theirs\n'])
  })

  test('past the budget, names the large files, and brings back those that were only moved or deleted', async () => {
    const [a, b, c] = [1, 2, 3].map((extra) => randomBytes(MEGABYTE + extra)) as [Buffer, Buffer, Buffer]
    const { core, act, begin, cwd, read, checkpoints } = await undoBench({ a, b, c, small: 'small' })
    vi.spyOn(core.checkpoints.store(), 'budget').mockReturnValue({ total: 10 * MEGABYTE, folder: MEGABYTE })
    const recording = await begin('look')
    recording.cancel()
    expect(recording.gap?.text).toContain('no copy of 3 files that are too large or unreadable (a, b, c)')
    const turn = await act('mv a moved; rm b small; echo spoilt > c')
    expect((await checkpoints.undo(turn)).skipped).toMatchObject([{ name: 'c', reason: 'not-kept' }])
    expect(readFileSync(join(cwd, 'a')).equals(a) && readFileSync(join(cwd, 'b')).equals(b)).toBe(true)
    expect([read('small'), read('c'), existsSync(join(cwd, 'moved'))]).toEqual(['small', 'spoilt\n', false])
  })
})

describe.skipIf(process.platform === 'win32')('the store', () => {
  test('drops the oldest turns when it is over its budget, and the rest can still be undone', async () => {
    const { core, act, cwd, chatId, checkpoints } = await undoBench()
    vi.spyOn(core.checkpoints.store(), 'budget').mockReturnValue({ total: 5 * MEGABYTE, folder: 2 * MEGABYTE })
    const versions = Array.from({ length: 7 }, () => randomBytes(MEGABYTE))
    for (const bytes of versions) await act(() => writeFileSync(join(cwd, 'a'), bytes))
    expect((await checkpoints.usage()).bytes).toBeLessThan(5 * MEGABYTE)
    const turns = await checkpoints.turns({ chatId })
    expect(turns.map(({ number }) => number)).toEqual([6, 7])
    for (const { id } of turns.toReversed()) await checkpoints.undo({ turnId: id })
    expect(readFileSync(join(cwd, 'a')).equals(versions[4]!)).toBe(true)
  })

  test('keeps what an Undo took away for the whole age limit, since the user may have saved it', async () => {
    const { act, read, checkpoints } = await undoBench({ a: 'old' })
    const turn = await act('printf saved > a')
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 29 * 86_400_000 })
    onTestFinished(() => void vi.useRealTimers())
    await checkpoints.undo(turn)
    vi.setSystemTime(Date.now() + 29 * 86_400_000)
    await checkpoints.usage()
    await checkpoints.redo(turn)
    expect(read('a')).toBe('saved')
  })

  test('drops turns past the age limit, but nothing while a call runs', async () => {
    const { act, begin, sh, read, home, chatId, checkpoints } = await undoBench({ a: 'long-gone', b: 'b' })
    await act('rm a')
    const recording = await begin('running')
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000 })
    onTestFinished(() => void vi.useRealTimers())
    await checkpoints.usage()
    await sh('rm b')
    await recording.end()
    await checkpoints.usage()
    expect(await checkpoints.turns({ chatId })).toMatchObject([{ id: 'running' }])
    expect(storeBytes(home)).not.toContain('long-gone')
    await checkpoints.undo({ turnId: 'running' })
    expect(read('b')).toBe('b')
  })

  test('starts afresh if it is damaged', async () => {
    const { act, say, home, listed } = await undoBench()
    writeFiles(home, { 'checkpoints/checkpoints.db': 'not a database '.repeat(500) })
    expect((await say('Hello')).ending.reason).toBe('done')
    await act('touch a')
    expect(await listed()).toEqual(['added a'])
  })

  test('stays out of backups, and keeps no byte of a purged chat', async () => {
    const { act, api, cwd, root, home, chatId, core, world } = await undoBench()
    writeFiles(cwd, { '.env': 'TOKEN=only-in-this-file', other: 'also-private' })
    await act('rm .env')
    const { file } = await api.system.backup({ file: join(root, 'backup.zip') })
    expect(readFileSync(file, 'latin1')).not.toContain('checkpoints')
    expect(storeBytes(home)).toContain('only-in-this-file')

    await api.chats.delete({ chatId })
    core.db.prepare('UPDATE chats SET deleted_at = 1').run()
    await core.close()
    await world.cli(['run', '--session', 'next', '/help'])
    await world.cli(['sessions', 'delete', 'next'])
    expect(storeBytes(home)).not.toMatch(/only-in-this-file|also-private/)
  })
})
