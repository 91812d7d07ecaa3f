import type { Draft, Ending, TurnResult } from '../../../shared/contract/chats.ts'
import { shown } from '../../storage/stored-message.ts'
import type { Hub } from '../hub.ts'
import { nameChat } from '../titles.ts'
import { answerOpenCalls, hold } from './hold.ts'
import { endingOf, type Job, jobFor, type Outcome } from './jobs.ts'
import { LiveTurn } from './live-turn.ts'
import type { Run, TurnOptions } from './run.ts'

/**
 * Holds the chat, does `first` if there is one, and then whatever is queued. `prepare` runs under the lock and before
 * this returns, so what it stores is safe by then and what it throws reaches the caller.
 */
export function startRun(hub: Hub, chatId: string, options: TurnOptions, prepare: (run: Run) => Job | undefined): Run {
  const release = hold(hub, chatId)
  const run: Run = {
    chatId,
    live: new LiveTurn(hub, chatId),
    controller: new AbortController(),
    optionsOf: new Map(),
    added: [],
    ended: Promise.withResolvers(),
  }
  run.controller.signal.addEventListener('abort', () => run.live.dismissQuestions())
  try {
    answerOpenCalls(hub, chatId)
    const first = hub.store.atomically(() => {
      const job = prepare(run)
      const { running, ending } = hub.store.chats.get(chatId)
      hub.store.chats.update(chatId, { running: true, ending: running ? { reason: 'interrupted' } : ending })
      return job
    })
    hub.runs.set(chatId, run)
    void drive(hub, run, { options, first, release })
    return run
  } catch (error) {
    release()
    throw error
  }
}

/** Stops the chat's turn, if this process runs one, and moves what was queued back into the draft. */
export async function stopRun(hub: Hub, chatId: string): Promise<Draft> {
  const { store } = hub
  const run = hub.runs.get(chatId)
  run?.controller.abort()
  await run?.ended.promise
  if (hub.describe(chatId).activity === 'elsewhere') hold(hub, chatId)()
  store.atomically(() => {
    const queue = store.unsent.queue(chatId)
    const unsent = [...queue, store.unsent.draft(chatId)]
    for (const { id } of queue) store.unsent.unqueue(chatId, id)
    store.unsent.saveDraft(chatId, {
      text: unsent.flatMap(({ text }) => text || []).join('\n\n'),
      attachments: unsent.flatMap(({ attachments }) => attachments),
    })
  })
  return hub.announce(chatId).draft
}

export async function closeRuns({ runs }: Hub): Promise<void> {
  const open = [...runs.values()]
  for (const run of open) {
    run.isClosing = true
    run.controller.abort()
  }
  await Promise.all(open.map((run) => run.ended.promise))
}

async function drive(hub: Hub, run: Run, start: { options: TurnOptions; first?: Job; release(): void }): Promise<void> {
  const { deps, store } = hub
  const { chatId } = run
  const nextJob = () => {
    const [queued] = store.unsent.queue(chatId)
    run.takenId = queued?.id
    return queued && jobFor(hub, run, queued, run.optionsOf.get(queued.id) ?? start.options)
  }
  let last: Outcome = { ending: { reason: 'done' }, wasTurn: false }
  let turnEnding: Ending | undefined
  try {
    for (let job = start.first ?? nextJob(); job; job = nextJob()) {
      hub.announce(chatId)
      last = await job().catch((error) => ({ ending: endingOf(hub, run, error), wasTurn: true }))
      if (run.context) store.chats.update(chatId, { context: run.context })
      run.context = undefined
      if (last.wasTurn) turnEnding = last.ending
      // What is queued behind a failed turn waits for Retry.
      if (run.controller.signal.aborted || (last.wasTurn && last.ending.reason === 'failed')) break
    }
    store.atomically(() => {
      store.chats.update(chatId, { running: false, ...(turnEnding && { ending: turnEnding, updatedAt: Date.now() }) })
      const { body, sentAt } = run.lastRequest ?? {}
      if (sentAt) store.saveLastRequest(chatId, { json: JSON.stringify(body), sentAt })
    })
  } catch (error) {
    last = { ending: endingOf(hub, run, error), wasTurn: true }
  }
  hub.runs.delete(chatId)
  start.release()
  run.ended.resolve(resultOf(run, last.ending))
  try {
    const { title } = hub.announce(chatId)
    deps.events.emit('chats.ended', { chatId, title, ending: last.ending })
    if (turnEnding?.reason === 'done') nameChat(hub, chatId, run.added)
  } catch (error) {
    deps.log.error('Announcing the end of a turn failed', error)
  }
}

export function resultOf({ chatId, added }: Pick<Run, 'chatId' | 'added'>, ending: Ending): TurnResult {
  const since = added.slice(added.findLastIndex((message) => message.role === 'user') + 1)
  const said = since.findLast((m) => m.role === 'assistant' || (m.role === 'system' && m.kind === 'output'))
  return { chatId, ending, text: said?.content ?? '', messages: added.map((message) => shown(message)) }
}
