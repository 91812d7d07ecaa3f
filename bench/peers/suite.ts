import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { writeFiles } from '../../src/testing/world.ts'
import { type Figure, type Spread, spreadOf, type Target } from '../support/figures.ts'
import { writeSkills } from '../support/generated-text.ts'
import { megabytesOf } from '../support/processes.ts'
import type { BenchOptions } from '../support/suite.ts'
import { type Contender, LONG_CHAT_ENV, peersIn, prentice, type Seat } from './contenders.ts'
import { type Exchange, type InstantServer, startInstantServer } from './instant-server.ts'

const MESSAGE = 'Review the release notes and create a report'
const FILES = Array.from({ length: 10 }, (_, index) => `notes-${index}.txt`)
const textOf = (file: string): string => `The text of ${file}.`
const LONG_CHAT_TURNS = 5000

interface Run {
  toFirstRequest: number
  toExit: number
  exchanges: Exchange[]
  peakMegabytes: number
}

type Peers = Record<string, Spread>

const bestOf = (peers: Peers): number => Math.min(...Object.values(peers).map(({ median }) => median))
const shareOfBest =
  (text: string, share: number) =>
  (peers: Peers): Target => ({ text: `≤ ${text} of the best`, limit: bestOf(peers) * share })

const shareOfPi =
  (text: string, share: number) =>
  ({ pi }: Peers): Target => ({ text: `≤ ${text}`, limit: (pi?.median ?? 0) * share })

const WARM_START_TARGETS: Record<number, (peers: Peers) => Target> = {
  0: shareOfPi('½ of pi', 1 / 2),
  10_000: shareOfPi('⅒ of pi', 1 / 10),
}

/** The built CLI beside pi and Codex, taking turns against a model that answers at once. */
export async function* measurePeers({ peers, runs, scratch }: BenchOptions): AsyncGenerator<Figure> {
  const server = await startInstantServer()
  const contenders = [prentice, ...peersIn(peers)]
  const seatIn = (cwd: string): Seat => ({ home: mkdtempSync(join(scratch, 'home-')), cwd, url: server.url })

  async function race(times: number, once: (contender: Contender) => Promise<Run>): Promise<Race> {
    const results = new Map(contenders.map((contender): [Contender, Run[]] => [contender, []]))
    for (let round = 0; round < times; round++) {
      for (const [contender, done] of results) done.push(await once(contender))
    }
    return (measure, unit, read, target) => {
      const spreads = [...results].map(([{ name }, done]) => [name, spreadOf(done.map(read))] as const)
      const { [prentice.name]: ours = spreadOf([]), ...others } = Object.fromEntries(spreads)
      return { measure, unit, ours, others, target: target?.(others) }
    }
  }

  async function warmSeats(cwd: string): Promise<(contender: Contender) => Seat> {
    const seats = new Map(contenders.map((contender) => [contender, seatIn(cwd)]))
    for (const [contender, seat] of seats) {
      await runOnce(server, contender, seat, {})
      await contender.settle?.(seat)
    }
    return (contender) => seats.get(contender) as Seat
  }

  try {
    for (const count of [0, 100, 1000, 10_000]) {
      const cwd = await projectWith(count, scratch)
      const skills = `${count.toLocaleString('en')} skills`
      const seatOf = await warmSeats(cwd)
      const warm = await race(count === 100 ? 1 : runs, (contender) =>
        runOnce(server, contender, seatOf(contender), { read: true }),
      )
      yield warm(
        `Tokens in the first request, ${skills}`,
        'tokens',
        firstRequestTokens,
        count ? shareOfBest('⅓', 1 / 3) : undefined,
      )
      if (count === 100) continue
      yield warm(
        `Warm start to the first request, ${skills}`,
        'ms',
        (run) => run.toFirstRequest,
        WARM_START_TARGETS[count],
      )
      if (count === 1000) continue
      yield warm(`A step that reads a file, ${skills}`, 'ms', medianStep, shareOfPi('pi', 1))
      yield warm(`A job of ten such steps, start to exit, ${skills}`, 'ms', (run) => run.toExit, shareOfPi('pi', 1))
      if (count === 0) {
        writeFiles(cwd, { 'AGENTS.md': 'Keep reports short.\n' })
        const guided = await race(runs, (contender) => runOnce(server, contender, seatOf(contender), {}))
        const measure = `Warm start, ${skills} and an AGENTS.md`
        yield guided(measure, 'ms', (run) => run.toFirstRequest, WARM_START_TARGETS[count])
        continue
      }
      yield warm(`Peak memory at the first request, ${skills}`, 'MB', (run) => run.peakMegabytes)
      const first = await race(Math.min(runs, 5), (contender) => runOnce(server, contender, seatIn(cwd), {}))
      yield first(`First start ever, ${skills}`, 'ms', (run) => run.toFirstRequest)
    }

    const seatOf = await warmSeats(await projectWith(0, scratch))
    const requests = Array.from({ length: LONG_CHAT_TURNS }, (_, turn) => `Note number ${turn}.`)
    server.expect([])
    for (const contender of contenders) await contender.extendChat(seatOf(contender), requests)
    const resumed = await race(runs, async (contender) => {
      const run = await runOnce(server, contender, seatOf(contender), { resume: true })
      const sent = run.exchanges[0]?.body.toString().match(/Note number/g)?.length
      assert.equal(sent, LONG_CHAT_TURNS, `${contender.name} did not send the whole chat`)
      return run
    })
    yield resumed('Resuming a 10,000-message chat', 'ms', (run) => run.toFirstRequest)
  } finally {
    server.close()
  }
}

/** Makes a figure out of one aspect of the runs. */
type Race = (measure: string, unit: string, read: (run: Run) => number, target?: (peers: Peers) => Target) => Figure

async function projectWith(skills: number, scratch: string): Promise<string> {
  const cwd = mkdtempSync(join(scratch, 'project-'))
  await execa`git init ${cwd}`
  writeFiles(cwd, Object.fromEntries(FILES.map((file) => [file, textOf(file)])))
  writeSkills(join(cwd, '.agents/skills'), skills)
  return cwd
}

async function runOnce(
  server: InstantServer,
  contender: Contender,
  seat: Seat,
  { read = false, resume = false },
): Promise<Run> {
  // Node's compile cache lives there, and must be as new as the home.
  const temporary = join(seat.home, 'tmp')
  mkdirSync(temporary, { recursive: true })
  const env = { PATH: process.env.PATH, HOME: seat.home, TMPDIR: temporary, ...contender.configure(seat) }
  if (resume) Object.assign(env, LONG_CHAT_ENV)
  const [program = '', ...args] = contender.command(MESSAGE, { resume })
  let peakMegabytes = 0
  const exchanges = server.expect(read ? contender.callsToRead(FILES) : [], () => {
    peakMegabytes ||= megabytesOf(child.pid ?? 0, 'status', 'VmHWM')
  })
  const startedAt = performance.now()
  const child = execa(program, args, { cwd: seat.cwd, env, extendEnv: false, stdin: 'ignore', timeout: 120_000 })
  await child
  const toExit = performance.now() - startedAt
  assert(exchanges[0], `${contender.name} sent no request`)
  const hasRead = FILES.every((file) => exchanges.at(-1)?.body.includes(textOf(file)))
  assert(!read || hasRead, `${contender.name} did not read the files`)
  return { toFirstRequest: exchanges[0].arrivedAt - startedAt, toExit, exchanges, peakMegabytes }
}

/** From each reply that asks for a file to the next request. */
function medianStep({ exchanges }: Run): number {
  const steps = exchanges.slice(1).map(({ arrivedAt }, index) => arrivedAt - (exchanges[index] as Exchange).answeredAt)
  return spreadOf(steps.slice(-FILES.length)).median
}

/** Counts, in o200k tokens, the text of the instructions and messages and the JSON of the tools. */
function firstRequestTokens({ exchanges }: Run): number {
  const { instructions = '', messages, input, tools } = JSON.parse(String(exchanges[0]?.body))
  const contents = ((messages ?? input) as { content?: string | { text?: string }[] }[]).map(({ content = '' }) =>
    typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'),
  )
  return countTokens([instructions, ...contents, JSON.stringify(tools)].join('\n'))
}
