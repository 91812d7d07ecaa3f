import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { call, select } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { counted, type Figure, figureOf, milliseconds, timed, timing, under } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

const FILES_PER_FOLDER = 20
const FILE_BYTES = 4096
/** What a command may pay for Undo, for each 10,000 files. */
const TARGET_MS = 150

/** What Undo adds to a turn with one command that changes one file, and what it takes to undo much. */
export async function* measureUndo(count: number, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model, cwd } = stage
  const { id: chatId } = await api.chats.create({ cwd })
  async function turnWith(command: string): Promise<void> {
    model.queue(call('bash', { command }))
    const { messages } = await api.chats.run({ chatId, text: 'Go on.', allow: ['shell'] })
    assert(messages.some((message) => message.role === 'tool' && !message.isError))
    assert(!messages.some((message) => message.role === 'system' && message.kind === 'warning'), 'Undo has a gap')
  }
  const append = (): Promise<void> => turnWith('echo more >> notes.txt')
  model.queue(select('shell'))
  await append()
  const { median: inEmptyFolder } = await timed(runs, append)

  for (let at = 0; at < count; at++) {
    const folder = Math.floor(at / FILES_PER_FOLDER)
    writeFiles(cwd, { [`src/${folder % 50}/${folder}/${at}.txt`]: `${at} `.padEnd(FILE_BYTES, 'x') })
  }
  const files = counted(count, 'files')
  yield await timing(`The first snapshot of ${files}`, {}, append)
  const added = []
  for (let run = 0; run < runs; run++) added.push((await milliseconds(append)) - inEmptyFolder)
  const limit = TARGET_MS * Math.max(1, count / 10_000)
  yield figureOf(`What Undo adds to a command among ${files}`, 'ms', added, under(limit))

  yield await timing(`A turn that deletes ${files}`, {}, () => turnWith('rm -r src'))
  const turn = (await api.checkpoints.turns({ chatId, maxFiles: 0 })).at(-1)
  yield await timing(`Undoing that, at ${files}`, {}, () => api.checkpoints.undo({ turnId: turn?.id ?? '' }))
  const restored = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  assert.equal(restored.length, count + 1)
}
