import { DAY_MS, type Period } from './period.ts'
import type { Posting } from './postings.ts'

/** A message that holds some of the terms, or lies in the period. */
export interface Candidate {
  id: number
  parentId: number
  chatId: string
  role: string
  bytes: number
  createdAt: number
  holds: Posting[]
}

export interface ScoredChat {
  chatId: string
  score: number
  /** The best first. */
  messages: Candidate[]
}

const WEIGHTS = {
  neighbour: 0.6,
  chat: 1,
  saturation: 1,
  length: 0.1,
  tool: 0.6,
  period: 10,
  periodDays: 7,
}
const USUAL_BYTES = 150

/** A chat scores by its best passage of three messages, by all that it holds, and by its nearness to the period. */
export function scoreChats(candidates: Candidate[], period: Period | undefined): ScoredChat[] {
  const byId = new Map(candidates.map((message) => [message.id, message]))
  const byParent = new Map(candidates.map((message) => [message.parentId, message]))

  function passageScore(message: Candidate): number {
    const shares = new Map<Posting, number>()
    for (const near of [byId.get(message.parentId), byParent.get(message.id), message]) {
      if (!near) continue
      const share = strengthOf(near) * (near === message ? 1 : WEIGHTS.neighbour)
      for (const posting of near.holds) shares.set(posting, Math.max(share, shares.get(posting) ?? 0))
    }
    return sumOf(shares, (share) => share) + nearness(message.createdAt, period)
  }

  return [...Map.groupBy(candidates, ({ chatId }) => chatId)]
    .map(([chatId, messages]) => {
      const counts = new Map<Posting, number>()
      for (const message of messages) {
        for (const posting of message.holds) counts.set(posting, (counts.get(posting) ?? 0) + strengthOf(message))
      }
      const ranked = messages
        .map((message) => ({ message, score: passageScore(message) }))
        .sort((a, b) => b.score - a.score || b.message.id - a.message.id)
      const whole = sumOf(counts, (count) => count / (count + WEIGHTS.saturation))
      const score = (ranked[0]?.score ?? 0) + WEIGHTS.chat * whole
      return { chatId, score, messages: ranked.map(({ message }) => message) }
    })
    .sort((a, b) => b.score - a.score || (b.messages[0]?.createdAt ?? 0) - (a.messages[0]?.createdAt ?? 0))
}

function sumOf(amounts: Map<Posting, number>, scale: (amount: number) => number): number {
  let sum = 0
  for (const [{ worth }, amount] of amounts) sum += worth * scale(amount)
  return sum
}

/** A long message holds many words by chance, and what a tool returned was not said by anyone. */
function strengthOf({ bytes, role }: Candidate): number {
  return (role === 'tool' ? WEIGHTS.tool : 1) / Math.max(1, bytes / USUAL_BYTES) ** WEIGHTS.length
}

/** People tell of a day on that day or soon after. */
function nearness(time: number, period: Period | undefined): number {
  if (!period || time < period.from) return 0
  return WEIGHTS.period / (1 + Math.max(0, time - period.to) / DAY_MS / WEIGHTS.periodDays)
}
