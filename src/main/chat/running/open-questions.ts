import { randomUUID } from 'node:crypto'
import type { Asked, Turn } from '../../../shared/contract/chats.ts'
import type { Form, FormAnswer, FormOutcome } from '../../../shared/contract/forms.ts'
import type { Answer, Question } from '../../../shared/contract/tools.ts'
import { fail, PrenticeError } from '../../../shared/errors.ts'
import { problemWith } from '../../../shared/form-problems.ts'

type Shown = Pick<Turn, 'question' | 'form'>

interface Open extends Shown {
  settle(answer: Answer | FormOutcome): void
}

export const TURN_STOPPED: Answer = { choice: 'no', reason: 'The turn was stopped.' }

/** Throws unless this is the question that waits, and it offers the choice. */
export function checkAnswer(waiting: Shown['question'], questionId: string, { choice }: Answer): void {
  if (waiting?.id !== questionId) throw fail('not-found', 'conversation.errors.noSuchQuestion')
  if (!waiting.choices.includes(choice)) throw fail('invalid', 'conversation.errors.choiceNotOffered', { choice })
}

/** The requests for permission and the forms that wait for the user. They are put one at a time, in order. */
export class OpenQuestions {
  #open: Open[] = []
  readonly #show: (first: Shown) => void

  constructor(show: (first: Shown) => void) {
    this.#show = show
  }

  /** Aborting `signal` takes the question back. */
  async ask(question: Question & Omit<Asked, 'id'>, signal: AbortSignal): Promise<Answer> {
    return (await this.#put<Answer>({ question: { ...question, id: randomUUID() } }, signal)) ?? TURN_STOPPED
  }

  async askForm(form: Form & Omit<Asked, 'id'>, signal: AbortSignal): Promise<FormOutcome> {
    return (await this.#put<FormAnswer>({ form: { ...form, id: randomUUID() } }, signal)) ?? { action: 'cancel' }
  }

  answer(questionId: string, answer: Answer): void {
    const [open] = this.#open
    checkAnswer(open?.question, questionId, answer)
    open?.settle(answer)
  }

  answerForm(formId: string, answer: FormAnswer): void {
    const [open] = this.#open
    if (open?.form?.id !== formId) throw fail('not-found', 'conversation.errors.noSuchQuestion')
    if (answer.action === 'decline') return open.settle(answer)
    const given = new Map(Object.entries(answer.values))
    const { fields } = open.form
    const [problem] = fields.flatMap((field) => problemWith(field, given.get(field.name)) ?? [])
    if (problem) throw new PrenticeError({ kind: 'invalid', ...problem })
    const asked = [...given].filter(([name]) => fields.some((field) => field.name === name))
    open.settle({ action: 'accept', values: Object.fromEntries(asked) })
  }

  #put<Given>(shown: Shown, signal: AbortSignal): Promise<Given | undefined> {
    if (signal.aborted) return Promise.resolve(undefined)
    return new Promise((resolve) => {
      const settle = (answer?: unknown) => {
        signal.removeEventListener('abort', withdraw)
        const wasShown = this.#open[0] === open
        this.#open = this.#open.filter((other) => other !== open)
        if (wasShown) this.#showFirst()
        resolve(answer as Given | undefined)
      }
      const withdraw = () => settle()
      const open = { ...shown, settle }
      signal.addEventListener('abort', withdraw)
      if (this.#open.push(open) === 1) this.#showFirst()
    })
  }

  #showFirst(): void {
    const [first] = this.#open
    this.#show({ question: first?.question, form: first?.form })
  }
}
