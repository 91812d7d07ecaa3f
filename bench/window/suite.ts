import assert from 'node:assert/strict'
import { globSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type LaunchOptions, launchApp, type RunningApp } from '../../e2e/support/launch.ts'
import { projectRoot } from '../../scripts/run-script.ts'
import { createWorld, type World, writeFiles } from '../../src/testing/world.ts'
import { atLeast, counted, type Figure, figureOf, spreadOf, under } from '../support/figures.ts'
import { createWriter, editionOf, markdownOf, markdownPart, writeSkills } from '../support/generated-text.ts'
import { cpuMillisecondsOf, megabytesOf } from '../support/processes.ts'
import { type SeededChat, seedChats } from '../support/seed-chats.ts'
import type { BenchOptions } from '../support/suite.ts'
import { buildEmptyApp } from './empty-app.ts'
import { countFreezes, timeLaunch } from './launch-time.ts'
import { measurePreviews } from './previews.ts'
import { longestBlocks, longestTask, timeSteps } from './probes.ts'
import {
  CHAT_ROW,
  COMPOSER,
  change,
  LAST_WORDS,
  MESSAGE,
  openChat,
  openChats,
  openSkills,
  screen,
  tab,
  useOnce,
} from './use.ts'

/** V8 tidies its heaps, once, in the first quiet seconds. */
const SETTLE_MS = 25_000
const IDLE_MS = 10_000
const STREAMED_TOKENS = 2000

type Sizes = Record<'skills' | 'chats' | 'messages' | 'megabytes' | 'diffLines', number>

/** The real window, and an empty Electron and React window in turn with it. */
export async function* measureWindow({
  runs,
  launches: tries,
  minutes,
  shrink,
  scratch,
}: BenchOptions): AsyncGenerator<Figure> {
  const [skills, chats, messages] = [10_000 / shrink, 1000 / shrink, 10_000 / shrink]
  const sizes: Sizes = { skills, chats, messages, megabytes: 5 / shrink, diffLines: 50_000 / shrink }
  const data = `${counted(skills, 'skills')} and ${counted(chats, 'chats')}`
  await using cleanUp = new AsyncDisposableStack()
  const world = cleanUp.adopt(await createWorld(), (made) => made.destroy())
  // The long chat is sent whole, and compacted only when asked.
  world.env.PRENTICE_CONTEXT_WINDOW = '1000000'
  const empty = await buildEmptyApp(join(scratch, 'empty'))
  await seed(world, sizes)

  async function* inWindow(measure: (app: RunningApp) => AsyncGenerator<Figure>, options?: LaunchOptions) {
    const app = await launchApp(world, options)
    try {
      yield* measure(app)
      assert.deepEqual(app.errors, [])
    } finally {
      await app.close()
    }
  }

  yield* inWindow((app) => underLoad(app, world, sizes, runs))

  const launches = { ours: [] as number[], whole: [] as number[], empty: [] as number[] }
  for (let run = 0; run <= runs; run++) {
    launches.empty.push(await timeLaunch(world, empty, ['h1']))
    launches.ours.push(await timeLaunch(world, projectRoot, [COMPOSER, CHAT_ROW]))
    launches.whole.push(await timeLaunch(world, projectRoot, [COMPOSER, CHAT_ROW, MESSAGE]))
  }
  // The first of each fills its caches.
  yield besideEmpty(`Launch to a usable window, ${data}`, 'ms', launches.ours.slice(1), launches.empty.slice(1))
  yield figureOf('Launch until the restored chat’s messages show too', 'ms', launches.whole.slice(1))

  const freezes = await countFreezes(world, projectRoot, [COMPOSER, CHAT_ROW, MESSAGE], tries)
  yield figureOf(`Freezes in ${counted(tries, 'launches')}`, 'launches', freezes, { text: 'none', limit: 0 })

  const emptyMemory: number[] = []
  for (let run = 0; run < runs; run++) {
    const bare = await launchApp(world, { folder: empty })
    await sleep(3000)
    emptyMemory.push(memoryOf(bare))
    await bare.close()
  }
  yield* inWindow(async function* (app) {
    await sleep(3000)
    yield besideEmpty(`Memory after launch, ${data}`, 'MB', [memoryOf(app)], emptyMemory)
    const samples: number[] = []
    for (const end = Date.now() + minutes * 60_000; Date.now() < end || samples.length < 4; ) {
      await useOnce(app, world, samples.length)
      samples.push(memoryOf(app))
    }
    const quarter = (index: number): number[] =>
      samples.slice((samples.length * index) / 4, (samples.length * (index + 1)) / 4)
    const use = `${minutes} minutes of use, ${samples.length} rounds`
    yield besideEmpty(`Memory during the last quarter of ${use}`, 'MB', quarter(3), emptyMemory)
    const growth = (spreadOf(quarter(3)).median / spreadOf(quarter(2)).median - 1) * 100
    yield figureOf('Its growth from the third quarter of that time to the last', '%', growth, under(2))

    await sleep(SETTLE_MS)
    const before = cpuMillisecondsOf(pidOf(app))
    await sleep(IDLE_MS)
    yield figureOf('Idle', '% of a core', (100 * (cpuMillisecondsOf(pidOf(app)) - before)) / IDLE_MS, under(1))
    yield besideEmpty('Memory at rest after that use', 'MB', [memoryOf(app)], emptyMemory)
  })
  yield* inWindow((app) => measurePreviews(app, world, runs))
}

const pidOf = ({ electron }: RunningApp): number => electron.process().pid ?? 0
const memoryOf = (app: RunningApp): number => megabytesOf(pidOf(app), 'smaps_rollup', 'Pss')

function besideEmpty(measure: string, unit: string, ours: number[], empty: number[]): Figure {
  const baseline = spreadOf(empty)
  const target = { text: '≤ 2 × empty', limit: 2 * baseline.median }
  return { ...figureOf(measure, unit, ours, target), others: { 'Empty window': baseline } }
}

async function seed(world: World, { skills, chats, messages, megabytes }: Sizes): Promise<void> {
  writeSkills(join(world.userHome, '.agents/skills'), skills)
  // Whoever uses the window has saved settings, and reading them is part of a launch.
  writeFiles(world.home, { 'settings.json': JSON.stringify({ setupDone: true }) })
  const write = createWriter(chats)
  const chat = (id: string, count: number, reply: (index: number) => string): SeededChat => ({
    id,
    messages: count,
    textOf: (index) => (index % 2 ? reply(index) : write(60)) + (index === count - 1 ? `${LAST_WORDS} ${id}` : ''),
  })
  await seedChats(world.home, [
    ...Array.from({ length: chats - 3 }, (_, index) => chat(`chat-${index}`, 20, markdownPart)),
    chat('short-chat', 2, markdownPart),
    chat('huge-message', 2, () => `${LAST_WORDS} huge-message\n\n${markdownOf(megabytes * 1e6)}`),
    chat('long-chat', messages, (index) => (index > messages - 400 ? markdownPart(index) : write(100))),
  ])
}

/** The first launch in this home, so nothing is indexed yet. */
async function* underLoad(app: RunningApp, world: World, sizes: Sizes, runs: number): AsyncGenerator<Figure> {
  const { page, api } = app
  const longChat = `a ${counted(sizes.messages, 'message').replace(' ', '-')} chat`
  async function* blocksDuring(activity: string, work: () => Promise<unknown>): AsyncGenerator<Figure> {
    const { main, core } = await longestBlocks(app, work)
    yield figureOf(`Longest block of the main thread, ${activity}`, 'ms', main, under(50))
    yield figureOf(`Longest wait for the core, ${activity}`, 'ms', core, under(50))
  }
  async function repeated(once: () => Promise<number>, between: () => Promise<unknown>): Promise<number[]> {
    const samples: number[] = []
    for (let run = 0; run < runs; run++) {
      samples.push(await once())
      await between()
    }
    return samples
  }

  // A wait is timed from the page, which must have finished starting.
  await sleep(2000)
  assert.deepEqual(globSync('cache/skills-*', { cwd: world.home }), [], 'Indexing began before it could be watched')
  yield* blocksDuring(`indexing ${counted(sizes.skills, 'skills')}`, () => api.skills.search({ query: 'report' }))
  yield* blocksDuring('applying a change', () => change(app, 'memory/tea.md', 'Prefers green tea.\n', 'Remember tea'))
  yield* blocksDuring('searching skills and chats', async () => {
    for (const query of ['report', 'deploy cloud service', 'the']) {
      await api.skills.page({ query })
      await api.chats.search({ query })
    }
  })

  const leave = (): Promise<number> => openChat(page, 'short-chat')
  yield figureOf(`Opening ${longChat}`, 'ms', await repeated(() => openChat(page, 'long-chat'), leave), under(150))
  const huge = await repeated(() => openChat(page, 'huge-message'), leave)
  yield figureOf(`Opening a ${sizes.megabytes} MB message`, 'ms', huge)
  const skills = await repeated(
    () => openSkills(page),
    () => openChats(page),
  )
  yield figureOf(`Opening the Skills screen, ${counted(sizes.skills, 'skills')}`, 'ms', skills)

  await openChat(page, 'long-chat')
  yield* blocksDuring(`a turn in ${longChat}`, async () =>
    assert.equal((await api.chats.run({ chatId: 'long-chat', text: 'Hello.' })).text, 'Done.'),
  )
  yield* streaming(app, world, longChat)
  yield* blocksDuring(`compacting ${longChat}`, async () => {
    await api.chats.run({ chatId: 'long-chat', text: '/compact' })
    assert((await api.chats.get({ chatId: 'long-chat' })).summaryId, 'The chat was not compacted')
  })

  // Four lines in five are both removed and added.
  for (const edition of [1, 2]) {
    await change(app, 'skills/big/notes.txt', editionOf(edition, sizes.diffLines / 1.6), `Edition ${edition}`)
  }
  await change(app, 'memory/tea.md', 'Prefers black tea.\n', 'Change the tea')
  await timeSteps(page, screen('Agent'), tab('History'))
  await timeSteps(page, tab('History'), ['ins', 'black tea'])
  const diff = await timeSteps(page, [CHAT_ROW, 'Edition 2'], ['ins', 'of edition 2'])
  yield figureOf(`Opening a diff of ${counted(sizes.diffLines, 'lines')}`, 'ms', diff)
  // Later launches come back to this screen, and so to the long chat.
  await openChats(page)
}

async function* streaming({ page, api }: RunningApp, world: World, chat: string): AsyncGenerator<Figure> {
  // The scripted model sends four characters at a time.
  const content = markdownOf(STREAMED_TOKENS * 4)
  const asked = Promise.withResolvers<number>()
  world.model.queue(() => {
    asked.resolve(performance.now())
    return { content, pace: 3 }
  })
  await page.focus(COMPOSER)
  await page.mouse.move(750, 300)
  let endedAt = 0
  const task = await longestTask(page, async () => {
    const turn = api.chats.run({ chatId: 'long-chat', text: 'Go on.' }).finally(() => (endedAt = performance.now()))
    for (let step = 0; !endedAt; step++) {
      await page.keyboard.type('more ', { delay: 30 })
      await page.mouse.wheel(0, step % 10 < 4 ? -600 : 900)
    }
    assert.equal((await turn).text.trim(), content.trim())
  })
  await page.fill(COMPOSER, '')
  const rate = content.length / 4 / ((endedAt - (await asked.promise)) / 1000)
  yield figureOf(`Streaming into ${chat} while typing and scrolling`, 'tokens a second', rate, atLeast(200))
  yield figureOf('Longest task of the page meanwhile', 'ms', task, under(50))
}
