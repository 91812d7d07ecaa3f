import { readFileSync } from 'node:fs'
import { atLeast, counted, type Figure, figureOf } from '../support/figures.ts'
import { type SeededChat, seedChats } from '../support/seed-chats.ts'
import { openStage } from '../support/stage.ts'

const TUNED_ON = 5

interface History {
  /** `session_N` holds turns, and `session_N_date_time` reads "1:56 pm on 8 May, 2023". */
  conversation: Record<string, unknown>
  /** Evidence names turns, as "D3:12" for a turn of session 3. */
  qa: { question: string; evidence: string[] }[]
}

function chatsOf({ conversation }: History): SeededChat[] {
  return Object.keys(conversation).flatMap((key) => {
    const number = /^session_(\d+)$/.exec(key)?.[1]
    if (!number) return []
    const turns = conversation[key] as { speaker: string; text: string }[]
    const time = Date.parse(String(conversation[`${key}_date_time`]).replace(/(.*) on (.*)/, '$2 $1'))
    const textOf = (index: number): string => `${turns[index]?.speaker}: ${turns[index]?.text}`
    return { id: `D${number}`, messages: turns.length, time, textOf }
  })
}

/** For each question that has evidence, the place of the first chat that holds some. */
async function placesIn(history: History): Promise<number[]> {
  await using stage = await openStage()
  await seedChats(stage.home, chatsOf(history))
  const places: number[] = []
  for (const { question, evidence } of history.qa) {
    const right: string[] = evidence.join(' ').match(/D\d+(?=:)/g) ?? []
    if (right.length === 0) continue
    const hits = await stage.api.chats.recall({ query: question, agentId: 'default' })
    places.push(hits.findIndex(({ chatId }) => right.includes(chatId)) + 1 || Infinity)
  }
  return places
}

/** Each history is a home of its own, and each of its sessions a chat. */
export async function* measureLocomo(file: string): AsyncGenerator<Figure> {
  const histories = JSON.parse(readFileSync(file, 'utf8')) as History[]
  const halves = [
    { name: 'last five histories, held out', part: histories.slice(TUNED_ON), target: atLeast(76) },
    { name: 'first five histories, tuned on', part: histories.slice(0, TUNED_ON) },
  ]
  for (const { name, part, target } of halves) {
    const places: number[] = []
    for (const history of part) places.push(...(await placesIn(history)))
    const within = (depth: number): number => (100 * places.filter((place) => place <= depth).length) / places.length
    const of = `${name}, ${counted(places.length, 'questions')}`
    yield figureOf(`LoCoMo, the right chat first: ${of}`, '%', within(1), target)
    yield figureOf(`LoCoMo, the right chat in the top five: ${of}`, '%', within(5))
  }
}
