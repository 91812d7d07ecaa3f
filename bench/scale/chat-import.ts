import assert from 'node:assert/strict'
import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { execa } from 'execa'
import { ZipFile } from 'yazl'
import { projectRoot } from '../../scripts/run-script.ts'
import { plainChat } from '../../src/testing/chat-exports.ts'
import { type Figure, figureOf, under } from '../support/figures.ts'
import { createWriter } from '../support/generated-text.ts'
import { openStage } from '../support/stage.ts'

const MESSAGES_IN_CHAT = 20
const PRINT_USAGE = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))'

/** The CLI on a zipped ChatGPT export with this much JSON, nearly all of it text to store and index. */
export async function* measureChatImport(megabytes: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const write = createWriter(1)
  let chats = 0
  function* json(): Generator<string> {
    for (let bytes = 0; bytes < megabytes * 1e6; chats++) {
      const texts = Array.from({ length: MESSAGES_IN_CHAT }, (_, at) => write(at % 2 ? 2000 : 200))
      const text = JSON.stringify(plainChat(`chat-${chats}`, texts))
      bytes += text.length
      yield `${chats ? ',' : '['}${text}`
    }
    yield ']'
  }
  const [zip, file] = [new ZipFile(), join(stage.root, 'export.zip')]
  zip.addReadStream(Readable.from(json(), { objectMode: false }), 'conversations.json', { compressionLevel: 1 })
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(file))

  const args = ['--import', PRINT_USAGE, join(projectRoot, 'bin/prentice.js'), 'import', file, '--yes', '--json']
  for (const [outcome, what] of [
    ['added', 'Importing'],
    ['unchanged', 'Importing again'],
  ] as const) {
    const { stdout, stderr } = await execa(process.execPath, args, {
      env: stage.env,
      extendEnv: false,
      stdin: 'ignore',
    })
    assert.equal(JSON.parse(stdout)[outcome], chats)
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr) as NodeJS.ResourceUsage
    yield figureOf(`${what} ${megabytes} MB of chats, CPU time`, 'ms', (userCPUTime + systemCPUTime) / 1000)
    yield figureOf(`${what} ${megabytes} MB of chats, peak memory`, 'MB', maxRSS / 1024, under(300))
  }
}
