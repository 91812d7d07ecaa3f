import { once } from 'node:events'
import { existsSync, readdirSync, watch, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { call, select } from '../../testing/model-server.ts'
import { undoBench } from '../../testing/undo-bench.ts'

describe.skipIf(process.platform === 'win32')('after a kill', () => {
  test('in the middle of a command, what it did can be undone, and later work is left alone', async () => {
    const { world, cwd, model, read, core, chatId, checkpoints } = await undoBench({ a: 'a', b: 'b', mine: 'old' })
    model.queue(select('shell'), call('bash', { command: 'rm a; echo spoilt > b; touch ready; sleep 5' }))
    const child = world.cli(['run', '--session', chatId, '--allow', 'shell', 'Go'])
    await vi.waitFor(() => expect(existsSync(join(cwd, 'ready'))).toBe(true), { timeout: 30_000 })
    child.kill('SIGKILL')
    await child
    const killedAt = Date.now()
    await new Promise((resolve) => setTimeout(resolve, 50))
    for (const name of ['mine', 'new']) writeFileSync(join(cwd, name), 'typed later')
    // As if the user had typed that more than two seconds after the last heartbeat.
    core.checkpoints.store().queries.run('UPDATE calls SET alive_at = ?', killedAt - 2000)

    const [turn] = await checkpoints.turns({ chatId })
    expect(turn?.interrupted).toBe(true)
    await checkpoints.undo({ turnId: turn!.id })
    expect(['a', 'b', 'mine', 'new'].map(read)).toEqual(['a', 'b', 'typed later', 'typed later'])
    expect(existsSync(join(cwd, 'ready'))).toBe(false)
  })

  test('in the middle of an undo, the next start finishes it, and it can be redone', async () => {
    const files = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`file-${at}`, `text ${at}`]))
    const { world, cwd, act, tree, chatId, checkpoints } = await undoBench(files)
    const before = tree()
    const turn = await act('rm file-*; echo agent > file-599')
    const after = tree()
    const watcher = watch(cwd)
    onTestFinished(() => watcher.close())
    const child = world.cli(['run', '--session', chatId, '/undo'])
    await once(watcher, 'change')
    child.kill('SIGKILL')
    await child
    expect(readdirSync(cwd).length).toBeLessThan(600)

    expect((await checkpoints.turns({ chatId }))[0]?.counts).toMatchObject({ undone: 600, undoable: 0 })
    expect(tree()).toEqual(before)
    await checkpoints.redo(turn)
    expect(tree()).toEqual(after)
  })
})
