import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Answer, Question } from '../../shared/contract/tools.ts'
import { checkAnswer, TURN_STOPPED } from '../chat/running/open-questions.ts'
import type { TurnPermissions } from '../chat/service.ts'
import type { RoutinesDeps } from './deps.ts'
import type { RoutineStore, StoredRun } from './store.ts'

/** How often a run looks for what other processes have left for it. */
export const POLL_MS = 250

/** Puts a run's requests for permission in the database, one at a time, where a window or a command can answer them. */
export function askThroughStore(
  deps: RoutinesDeps,
  store: RoutineStore,
  run: StoredRun,
): TurnPermissions['askThrough'] {
  const inTurn = pLimit(1)

  function show(question: StoredRun['question']): void {
    const isAsking = question !== undefined
    store.updateRun(run.id, { question, isAsking, answer: undefined, untold: isAsking && run.trigger !== 'trial' })
    deps.events.emit('routines.changed', undefined)
  }

  async function ask(question: Question, signal?: AbortSignal): Promise<Answer> {
    const shown = [question.subject, question.patch].join('\n')
    // The owner must see all that they approve, and the database must hold no secret. A sign-in needs this process.
    if (question.link || deps.secrets.redact(shown) !== shown) {
      return { choice: 'no', reason: 'This can be allowed only in the window. Say what you needed permission for.' }
    }
    if (!signal?.aborted) show({ ...question, id: randomUUID() })
    let answer: Answer | undefined
    while (!signal?.aborted && !answer) {
      await sleep(POLL_MS, undefined, { signal }).catch(() => undefined)
      answer = store.findRun(run.id)?.answer
    }
    show(undefined)
    return answer ?? TURN_STOPPED
  }

  return { ask: (question, signal) => inTurn(ask, question, signal), askForm: async () => ({ action: 'cancel' }) }
}

export function answerQuestion(store: RoutineStore, runId: number, questionId: string, answer: Answer): void {
  store.atomically(() => {
    const { question, answer: given } = store.run(runId)
    checkAnswer(given ? undefined : question, questionId, answer)
    store.updateRun(runId, { answer, untold: false })
  })
}
