import type { RunningSubagent, Turn } from '../../../shared/contract/chats.ts'
import type { Hub } from '../hub.ts'
import { OpenQuestions } from './open-questions.ts'

/** How much of a running tool's output a window that opens late gets. */
const OUTPUT_TAIL_CHARS = 20_000

/** What a running turn is doing right now. None of it is stored. */
export class LiveTurn {
  turn: Turn = { phase: 'thinking', text: '', reasoning: '' }
  readonly questions = new OpenQuestions((first) => {
    this.#show({ ...this.turn, ...first })
    this.#hub.announce(this.#chatId)
  })
  readonly #hub: Hub
  readonly #chatId: string

  constructor(hub: Hub, chatId: string) {
    this.#hub = hub
    this.#chatId = chatId
  }

  /** Starts a phase, with nothing streamed yet. */
  enter(phase: Turn['phase'], more: Pick<Turn, 'tool' | 'alongside' | 'retry'> = {}): void {
    this.#show({ phase, text: '', reasoning: '', ...more })
  }

  stream(to: 'text' | 'reasoning' | 'output', delta: string): void {
    if (this.turn.retry) this.#show({ ...this.turn, retry: undefined })
    const { turn } = this
    if (to !== 'output') turn[to] += delta
    else if (turn.tool) turn.tool.output = (turn.tool.output + delta).slice(-OUTPUT_TAIL_CHARS)
    this.#hub.deps.events.emit('chats.delta', { chatId: this.#chatId, to, delta })
  }

  showSubagent(subagent: RunningSubagent): void {
    const others = this.turn.subagents?.filter(({ callId }) => callId !== subagent.callId) ?? []
    this.#show({ ...this.turn, subagents: [...others, subagent] })
  }

  #show(turn: Turn): void {
    this.turn = turn
    this.#hub.deps.events.emit('chats.turn', { chatId: this.#chatId, turn: structuredClone(turn) })
  }
}
