import assert from 'node:assert/strict'
import { once } from 'node:events'
import { mkdtempSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { execa } from 'execa'
import { call, type ModelServer, type ScriptedReply, startModelServer } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import type { Seat } from '../peers/contenders.ts'
import { placeSkills } from '../scale/skill-set.ts'
import { type Figure, spreadOf, type Target, under } from '../support/figures.ts'
import { createWriter } from '../support/generated-text.ts'
import type { BenchOptions } from '../support/suite.ts'
import { PAGE, type ScriptedChat, type Step, shortTurns, toolLoop, workingChat } from './chats.ts'
import { type Bill, type ChatRequest, Meter, textOf } from './meter.ts'
import { type Player, piPlayer, prenticePlayer } from './players.ts'

const ANSWER_CHARS = 400
const SUMMARY_CHARS = 4000
const MOST_PERCENT_OF_FLOOR = 115

/** What whole chats cost in input tokens, beside pi. The model is scripted, so the counts do not depend on the machine. */
export async function* measureCost({ peers, corpus, scratch }: BenchOptions): AsyncGenerator<Figure> {
  const model = await startModelServer()
  // The time of each message is billed too.
  model.keepsTimes = true
  const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(PAGE))
  await once(site.listen(0, '127.0.0.1'), 'listening')
  const pageHost = `127.0.0.1:${(site.address() as AddressInfo).port}`
  const working = workingChat(`http://${pageHost}/`)
  const runs = [
    { chat: working, count: 10, shareOfPi: 1 },
    { chat: working, count: 300, shareOfPi: 1 / 2 },
    { chat: shortTurns(), count: 10, shareOfPi: 1 },
    { chat: toolLoop(), count: 10, shareOfPi: 1 },
  ]
  try {
    for (const { chat, count, shareOfPi } of runs) {
      let skills = ''
      const seated = (): Seat => {
        const [home = '', cwd = ''] = ['home-', 'project-'].map((name) => mkdtempSync(join(scratch, name)))
        writeFiles(cwd, chat.files)
        skills = placeSkills(join(cwd, '.agents/skills'), { count, corpus })
        return { home, cwd, url: model.url }
      }
      const [ourSeat, pisSeat] = [seated(), seated()]
      const ours = await play(model, chat, ourSeat, await prenticePlayer(ourSeat, chat, pageHost))
      const pis = await play(model, chat, pisSeat, piPlayer(pisSeat, chat, peers))
      for (const turns of chat.readAfter ?? [chat.turns.length]) {
        const title = [chat.name, ...(chat.readAfter ? [`${turns} turns`] : []), skills].join(', ')
        yield* figuresOf(title, ours[turns - 1] as Bill, pis[turns - 1] as Bill, shareOfPi)
      }
    }
  } finally {
    model.close()
    site.close()
  }
}

function* figuresOf(title: string, ours: Bill, pis: Bill, shareOfPi: number): Generator<Figure> {
  const figure = (measure: string, unit: string, read: (bill: Bill) => number, target?: Target): Figure => ({
    measure: `${title}: ${measure}`,
    unit,
    ours: spreadOf([read(ours)]),
    others: { pi: spreadOf([read(pis)]) },
    target,
  })
  if (ours.summaries + pis.summaries > 0) yield figure('compactions', 'count', (bill) => bill.summaries)
  yield figure('read afresh', 'tokens', (bill) => bill.afresh)
  yield figure(
    'read afresh',
    '% of the floor',
    (bill) => (100 * bill.afresh) / bill.floor,
    under(MOST_PERCENT_OF_FLOOR),
  )
  const target = { text: shareOfPi === 1 ? '≤ pi' : '≤ ½ of pi', limit: pis.billed * shareOfPi }
  yield figure('billed', 'tokens', (bill) => bill.billed, target)
}

/** Returns the bill after each turn. */
async function play(model: ModelServer, chat: ScriptedChat, { home, cwd }: Seat, player: Player): Promise<Bill[]> {
  const meter = new Meter()
  const bills: Bill[] = []
  const write = createWriter(1)
  model.sideScript = (request) => ({ content: write(SUMMARY_CHARS), usage: meter.read(request, true) })
  for (const [at, turn] of chat.turns.entries()) {
    const steps = turn[player.name]
    const results: string[] = []
    model.script = (request: ChatRequest) => {
      const next = steps[results.length]
      results.push(
        request.messages
          .slice(request.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
          .map(textOf)
          .join('\n'),
      )
      return { ...(next ? callIn(request, next) : { content: write(ANSWER_CHARS) }), usage: meter.read(request, false) }
    }
    const [program = '', ...args] = player.command(turn.say, at === 0)
    const env = { PATH: process.env.PATH, HOME: home, ...player.env }
    await execa(program, args, { cwd, env, extendEnv: false, stdin: 'ignore', timeout: 300_000 })
    steps.forEach((step, index) => assert.match(results[index + 1] ?? '', step.result))
    await player.afterTurn?.()
    bills.push(meter.bill)
  }
  return bills
}

/** Like a real model, it calls only the tools that the request declares. */
function callIn({ tools = [] }: ChatRequest, { name, arguments: args }: Step): ScriptedReply {
  const declared = tools.map((tool) => tool.function.name)
  if (declared.includes(name)) return call(name, args)
  assert(declared.includes('use_tool'), `${name} cannot be called`)
  return call('use_tool', { name, arguments: args })
}
