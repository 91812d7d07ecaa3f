import assert from 'node:assert/strict'
import { createWriteStream, existsSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { ZipFile } from 'yazl'
import { plainChat } from '../../src/testing/chat-exports.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { counted, type Figure } from '../support/figures.ts'
import { createWriter, writeSkills } from '../support/generated-text.ts'
import { openStage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { button, CHAT_ROW, dialogButton, screen, tab } from '../window/use.ts'
import { drive, type Job } from './driver.ts'

const MESSAGES_IN_CHAT = 20
const FACTS_PER_SKILL = 20
const IMPORT_SECTION = [screen('Settings'), [CHAT_ROW, 'Import']] as const

/** A zipped ChatGPT export with this much JSON, nearly all of it text to store and index. */
async function writeExport(file: string, megabytes: number, round: number): Promise<void> {
  const write = createWriter(round)
  function* json(): Generator<string> {
    for (let [bytes, chats] = [0, 0]; bytes < megabytes * 1e6; chats++) {
      const texts = Array.from({ length: MESSAGES_IN_CHAT }, (_, at) => write(at % 2 ? 2000 : 200))
      const text = JSON.stringify(plainChat(`chat-${round}-${chats}`, texts))
      bytes += text.length
      yield `${chats ? ',' : '['}${text}`
    }
    yield ']'
  }
  const zip = new ZipFile()
  zip.addReadStream(Readable.from(json(), { objectMode: false }), 'conversations.json', { compressionLevel: 1 })
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(file))
}

export async function* measureChatImport(megabytes: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const source = join(stage.root, 'export.zip')
  const job = (name: string, gives: RegExp): Job => ({
    name,
    megabytes: 300,
    library: () => stage.api.importing.chats({ source }),
    cli: () => ['import', source, '--yes', '--json'],
    async window({ page, answerPickers }) {
      await answerPickers(source)
      await timeSteps(page, ...IMPORT_SECTION, button('Choose a file…'))
      const time = await timeSteps(page, button('Choose a file…'), dialogButton('Import'), dialogButton('Done'))
      await page.keyboard.press('Escape')
      return time
    },
    gives,
  })
  yield* drive(stage, `${megabytes} MB`, [
    { ...job('Importing chats', /"added": ?[1-9]/), before: (round) => writeExport(source, megabytes, round) },
    job('Importing them again', /"unchanged": ?[1-9]/),
  ])
}

/** Another program's agent, and then the memory that it leaves. */
export async function* measureAgentImport(facts: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api } = stage
  const source = join(stage.userHome, '.hermes')
  const write = createWriter(facts)
  const memory = Array.from({ length: facts }, (_, at) => `${write(50)} (note${at}x)`).join('\n§\n')
  writeFiles(source, { 'SOUL.md': write(2000), 'memories/MEMORY.md': memory })
  const skills = Math.ceil(facts / FACTS_PER_SKILL)
  writeSkills(join(source, 'skills'), skills)
  yield* drive(stage, `${counted(facts, 'facts')} and ${counted(skills, 'skills')}`, [
    {
      name: 'Importing an agent from Hermes',
      before: () => stage.resetAgent(),
      async library() {
        await api.importing.inspect({ source })
        const { proposalId = '' } = await api.importing.propose({ source })
        const { id, hash } = await api.agents.proposal({ id: proposalId })
        await api.agents.apply({ id, hash, confirmHighRisk: true })
      },
      cli: () => ['import', source, '--yes'],
      async window({ page }) {
        const start = ['[aria-label="Import from Hermes"]', ''] as const
        await timeSteps(page, ...IMPORT_SECTION, start)
        const time = await timeSteps(page, start, dialogButton('Review…'), dialogButton('Apply'), dialogButton('Done'))
        await page.keyboard.press('Escape')
        return time
      },
      after: () => assert(existsSync(join(stage.agentDir, 'memory/hermes'))),
    },
    {
      name: 'Searching its memory',
      library: () => api.agents.facts({ agentId: 'default', query: 'note7x' }),
      cli: () => ['agent', 'memory', 'note7x'],
      window: ({ page }) =>
        timeSteps(page, screen('Agent'), tab('Memory'), ['[type=search]', '', 'note7x'], [CHAT_ROW, '(note7x)']),
      gives: /\(note7x\)/,
    },
  ])
}
