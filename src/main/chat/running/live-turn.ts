import { randomUUID } from 'node:crypto'
import type { Turn } from '../../../shared/contract/chats.ts'
import type { Answer, Question } from '../../../shared/contract/tools.ts'
import { fail } from '../../../shared/errors.ts'
import type { Hub } from '../hub.ts'

/** How much of a running tool's output a window that opens late gets. */
const OUTPUT_TAIL_CHARS = 20_000

interface OpenQuestion {
  question: NonNullable<Turn['question']>
  settle(answer: Answer): void
}

/** What a running turn is doing right now. None of it is stored. */
export class LiveTurn {
  turn: Turn = { phase: 'thinking', text: '', reasoning: '' }
  /** A command can reach several hosts at once; its questions are put one at a time. */
  #questions: OpenQuestion[] = []
  readonly #hub: Hub
  readonly #chatId: string

  constructor(hub: Hub, chatId: string) {
    this.#hub = hub
    this.#chatId = chatId
  }

  /** Starts a phase, with nothing streamed yet. Questions still open from the last phase are answered no. */
  enter(phase: Turn['phase'], more: Pick<Turn, 'tool' | 'retry'> = {}): void {
    this.dismissQuestions()
    this.#show({ phase, text: '', reasoning: '', ...more })
  }

  stream(to: 'text' | 'reasoning' | 'output', delta: string): void {
    if (this.turn.retry) this.#show({ ...this.turn, retry: undefined })
    const { turn } = this
    if (to !== 'output') turn[to] += delta
    else if (turn.tool) turn.tool.output = (turn.tool.output + delta).slice(-OUTPUT_TAIL_CHARS)
    this.#hub.deps.events.emit('chats.delta', { chatId: this.#chatId, to, delta })
  }

  ask(question: Question): Promise<Answer> {
    return new Promise((settle) => {
      this.#questions.push({ question: { ...question, id: randomUUID() }, settle })
      if (this.#questions.length === 1) this.#showQuestion()
    })
  }

  answer(questionId: string, answer: Answer): void {
    const [open] = this.#questions
    if (open?.question.id !== questionId) throw fail('not-found', 'conversation.errors.noSuchQuestion')
    if (!open.question.choices.includes(answer.choice)) {
      throw fail('invalid', 'conversation.errors.choiceNotOffered', { choice: answer.choice })
    }
    this.#questions.shift()
    this.#showQuestion()
    open.settle(answer)
  }

  dismissQuestions(): void {
    const open = this.#questions.splice(0)
    if (open.length > 0) this.#showQuestion()
    for (const { settle } of open) settle({ choice: 'no', reason: 'The turn was stopped.' })
  }

  #showQuestion(): void {
    this.#show({ ...this.turn, question: this.#questions[0]?.question })
    this.#hub.announce(this.#chatId)
  }

  #show(turn: Turn): void {
    this.turn = turn
    this.#hub.deps.events.emit('chats.turn', { chatId: this.#chatId, turn: structuredClone(turn) })
  }
}
