import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { counted, type Figure, figureOf, milliseconds, under } from '../support/figures.ts'
import { createWriter } from '../support/generated-text.ts'
import { openStage, type Stage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { button, COMPOSER } from '../window/use.ts'
import { drive, type Job } from './driver.ts'
import { turnJob } from './turn-job.ts'

const FILES_PER_FOLDER = 20
const TOP_FOLDERS = 10
/** What a command may pay for Undo, for each 10,000 files. */
const UNDO_MS = 150
const LAST_FILE = 'src/9/z/z/invoice.txt'

/** Searching a working folder, and changing, reviewing and undoing a tenth of it. */
export async function* measureProject(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const command = turnJob(stage, 'A command that changes one file', {
    skill: 'shell',
    calls: () => [call('bash', { command: 'echo more >> notes.txt; echo $((6*7))' })],
    result: /"42\b/,
  })
  async function timeCommand(runs: number): Promise<number[]> {
    const times: number[] = []
    while (times.length < runs) {
      await command.before?.(0)
      times.push(await milliseconds(() => command.library(0)))
    }
    return times
  }
  const inEmptyFolder = Math.min(...(await timeCommand(4)))

  const write = createWriter(count)
  for (let at = 0; at < count; at++) {
    const folder = Math.floor(at / FILES_PER_FOLDER)
    const text = Array.from({ length: 30 }, () => `${write(60)}${at % 10 ? '' : ' 备注'}\n`).join('')
    writeFiles(stage.cwd, { [`src/${folder % TOP_FOLDERS}/${folder}/${at}.txt`]: text })
  }
  writeFiles(stage.cwd, { [LAST_FILE]: 'Invoice INV-20417 发票号码\n' })
  const size = counted(count, 'files')

  yield figureOf(`The first snapshot for Undo, ${size}`, 'ms', await timeCommand(1))
  const added = (await timeCommand(3)).map((time) => time - inEmptyFolder)
  yield figureOf(`What Undo adds to a command, ${size}`, 'ms', added, under(UNDO_MS * Math.max(1, count / 10_000)))
  yield* drive(stage, size, [command, ...searchJobs(stage), ...undoJobs(stage)])
}

function searchJobs(stage: Stage): Job[] {
  const search = (name: string, input: object) =>
    turnJob(stage, name, { skill: 'files', calls: () => [call('search_files', input)], result: /invoice\.txt/ })
  const byName = search('Finding a file by name', { glob: 'invoice.*' })
  return [
    search('Searching files for a word', { pattern: 'INV-20417' }),
    search('Searching files for a regular expression', { pattern: 'INV-\\d{5}' }),
    search('Searching files for Chinese', { pattern: '发票号码' }),
    byName,
    {
      name: 'Completing a path after @',
      library: () => stage.api.chats.completePath({ chatId: byName.chatId, query: '1.txt' }),
      window: ({ page }) => timeSteps(page, [COMPOSER, '', '@1.txt'], ['[role=option]', '1.txt']),
      gives: /1\.txt/,
    },
  ]
}

function undoJobs(stage: Stage): Job[] {
  const { checkpoints } = stage.api
  const edit = turnJob(stage, 'A command that edits a tenth of them', {
    skill: 'shell',
    calls: () => [call('bash', { command: "find src/0 -type f -exec sed -i '1i Edited line' {} + && echo $((6*7))" })],
    result: /"42\b/,
  })
  const turnOf = async () => (await checkpoints.turns({ chatId: edit.chatId }))[0] ?? assert.fail('Nothing changed')
  return [
    edit,
    {
      name: 'Reviewing that turn',
      async library() {
        const { id, files } = await turnOf()
        return checkpoints.diff({ turnId: id, path: files[0]?.path ?? '' })
      },
      cli: () => ['sessions', 'changes', edit.chatId, '--diff'],
      window: ({ page }) => timeSteps(page, ['li [data-fold]', '.txt'], ['ins', 'Edited line']),
      gives: /\+Edited line/,
    },
    {
      name: 'Undoing that turn',
      library: async () => checkpoints.undo({ turnId: (await turnOf()).id }),
      cli: () => ['run', '/undo', '--session', edit.chatId],
      window: ({ page }) => timeSteps(page, button('Undo all'), ['[role=group] span', 'Undone']),
      after: () => assert.doesNotMatch(readFileSync(join(stage.cwd, 'src/0/0/0.txt'), 'utf8'), /Edited line/),
    },
  ]
}
