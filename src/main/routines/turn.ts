import type { TurnResult } from '../../shared/contract/chats.ts'
import { type Phrase, phrase } from '../../shared/i18n/phrase.ts'
import { newNote } from '../storage/stored-message.ts'
import { createBudget } from './budget.ts'
import type { RoutinesDeps } from './deps.ts'
import type { RoutineFile } from './format.ts'
import { askThroughStore, POLL_MS } from './questions.ts'
import type { RoutineStore, StoredRun } from './store.ts'

/** Where a run's questions go: to its `chat`, to the `store` for any process to answer, or to `nobody`. */
export type Asking = 'chat' | 'store' | 'nobody'

export type Result = Pick<StoredRun, 'outcome' | 'text' | 'cause'>

interface Work {
  run: StoredRun
  file: RoutineFile
  asking: Asking
}

const NOTHING = 'NOTHING_TO_REPORT'

const brief = (name: string): string =>
  `The next message is the routine "${name}", which the user set up earlier. It is scheduled already, so do its work once, now. Your final reply reaches the user as a notification: lead with what matters. If there is nothing that they need to hear, reply with only ${NOTHING}.`

/** Models dress the word in quotes, emphasis or a full stop. With anything more beside it, there is something to say. */
const saysNothing = (reply: string): boolean =>
  /^[\s\p{P}\p{S}]*(nothing[_ ]to[_ ]report[\s\p{P}\p{S}]*)?$/iu.test(reply) &&
  !/\p{Extended_Pictographic}/u.test(reply)

/** Runs a routine's prompt in the run's chat, within its limits. */
export async function takeTurn(deps: RoutinesDeps, store: RoutineStore, { run, file, asking }: Work): Promise<Result> {
  const { id, name, chatId, trigger } = run
  const stopping = new AbortController()
  const budget = createBudget(deps, chatId, file)

  deps.chats.hub.post(chatId, newNote('event', phrase(`routines.started.${trigger}`, { name }), brief(name)))
  const watching = setInterval(() => store.findRun(id)?.stopAs && stopping.abort(), POLL_MS)
  const stopListening = asking === 'chat' ? noteQuestions(deps, store, run) : undefined
  try {
    const result = await deps.chats.startTurn({
      chatId,
      text: file.prompt ?? '',
      origin: { kind: 'routine', name },
      permissions: {
        allow: trigger === 'trial' ? [] : (file.allow ?? []),
        allowedPaths: file.paths ?? [],
        attended: asking !== 'nobody',
        askThrough: asking === 'store' ? askThroughStore(deps, store, run) : undefined,
        mayTakeStep: budget.mayTakeStep,
      },
      signal: AbortSignal.any([stopping.signal, deps.closing]),
    }).ended
    if (result.ending.reason !== 'stopped') return resultOf(result, budget.reached())
    return { outcome: deps.closing.aborted ? 'interrupted' : (store.findRun(id)?.stopAs ?? 'stopped') }
  } finally {
    clearInterval(watching)
    stopListening?.()
    budget.close()
    await deps.tools.jobs.stopAfterRoutine(chatId)
  }
}

function resultOf({ ending, text }: TurnResult, limit: Phrase | undefined): Result {
  switch (ending.reason) {
    case 'done':
      return saysNothing(text) ? { outcome: 'quiet' } : { outcome: 'done', text: text.trim() }
    case 'failed':
      return { outcome: 'failed', cause: ending.failure }
    case 'step-limit':
    case 'length':
      return { outcome: 'limit', cause: limit ?? phrase(`chat.endings.${ending.reason}`) }
    default:
      return { outcome: ending.reason }
  }
}

/** Marks the run while its chat shows a question. Returns what stops this. */
function noteQuestions({ events }: RoutinesDeps, store: RoutineStore, { id, chatId }: StoredRun): () => void {
  let wasAsking = false
  return events.on('chats.changed', (chat) => {
    const isAsking = chat.activity === 'asking'
    if (chat.id !== chatId || isAsking === wasAsking) return
    wasAsking = isAsking
    store.updateRun(id, { isAsking, untold: isAsking })
    events.emit('routines.changed', undefined)
  })
}
