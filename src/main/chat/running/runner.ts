import type { Draft, Ending } from '../../../shared/contract/chats.ts'
import type { Hub } from '../hub.ts'
import { nameChat } from '../titles.ts'
import { answerOpenCalls, hold } from './hold.ts'
import { endingOf, type Job, jobFor, type Outcome } from './jobs.ts'
import { storePartialReply } from './partial-reply.ts'
import { createRun, type Run, settle } from './run.ts'
import { handOver } from './steering.ts'

/**
 * Locks the chat, does the job that `prepare` returns, if any, and then whatever is queued. `prepare` runs under the
 * lock and before this returns, so what it stores is safe by then and what it throws reaches the caller.
 */
export function startRun(hub: Hub, run: Run, prepare: () => Job | undefined): void {
  const { chatId } = run
  const release = hold(hub, chatId)
  try {
    storePartialReply(hub, chatId)
    answerOpenCalls(hub, chatId)
    const first = hub.store.atomically(() => {
      const job = prepare()
      const { running, ending } = hub.store.chats.get(chatId)
      hub.store.chats.update(chatId, { running: true, ending: running ? { reason: 'interrupted' } : ending })
      return job
    })
    hub.runs.set(chatId, run)
    void drive(hub, run, first, release)
  } catch (error) {
    hub.waiting.delete(run)
    release()
    throw error
  }
}

/** Stops the chat's turn, if this process runs one, and moves what was queued back into the draft. */
export async function stopRun(hub: Hub, chatId: string): Promise<Draft> {
  const { store } = hub
  const run = hub.runs.get(chatId)
  if (run) await halt(run, 'user')
  // Throws if another process runs the turn, since only that one can stop it.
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
  await Promise.all([...runs.values()].map((run) => halt(run, 'app')))
}

/** Takes a message out of the queue. The turn that it would have started ends as stopped. */
export function unqueue(hub: Hub, chatId: string, queuedId: number): void {
  hub.store.unsent.unqueue(chatId, queuedId)
  const run = takeWaiting(hub, chatId, queuedId)
  if (run) settle(run, { reason: 'stopped' })
  hub.announce(chatId)
}

function halt(run: Run, by: Run['haltedBy']): Promise<unknown> {
  run.haltedBy = by
  run.controller.abort()
  return run.ended.promise
}

function takeWaiting({ waiting }: Hub, chatId: string, queuedId: number): Run | undefined {
  const run = [...waiting].findLast((other) => other.chatId === chatId && other.queuedId === queuedId)
  if (run) waiting.delete(run)
  return run
}

async function drive(hub: Hub, starter: Run, first: Job | undefined, release: () => void): Promise<void> {
  const { deps, store } = hub
  const { chatId } = starter
  let run = starter
  let last: Outcome = { ending: { reason: 'done' }, wasTurn: false }
  let turnEnding: Ending | undefined
  let answered: Run | undefined
  let lastRequest: Run['lastRequest']

  function nextJob(): Job | undefined {
    const [queued] = store.unsent.queue(chatId)
    if (!queued) return undefined
    // A message left from an earlier run is the user's, and must not get a routine's permissions.
    const permissions = starter.origin.kind === 'user' ? starter.permissions : { allow: [], attended: false }
    const next = takeWaiting(hub, chatId, queued.id) ?? { ...createRun(hub, chatId, permissions), queuedId: queued.id }
    if (last.isSteered) handOver(run, next)
    else if (next !== run && !hub.waiting.has(run)) settle(run, last.ending)
    hub.runs.set(chatId, (run = next))
    return jobFor(hub, run, queued)
  }

  try {
    for (let job = first ?? nextJob(); job; job = nextJob()) {
      hub.announce(chatId)
      last = await job().catch((error) => ({ ending: endingOf(hub, run, error), wasTurn: true }))
      if (run.context) store.chats.update(chatId, { context: run.context })
      lastRequest = run.lastRequest ?? lastRequest
      if (last.wasTurn) turnEnding = last.ending
      if (last.wasTurn && last.ending.reason === 'done') answered ??= run
      // What is queued behind a failed turn waits for Retry.
      if (run.haltedBy || (last.wasTurn && last.ending.reason === 'failed')) break
    }
    store.atomically(() => {
      store.chats.update(chatId, { running: false, ...(turnEnding && { ending: turnEnding, updatedAt: Date.now() }) })
      if (lastRequest) store.saveLastRequest(chatId, { ...lastRequest, json: JSON.stringify(lastRequest.body) })
    })
  } catch (error) {
    last = { ending: endingOf(hub, run, error), wasTurn: true }
  }
  hub.runs.delete(chatId)
  release()
  const neverStarted = [...hub.waiting].filter((other) => other.chatId === chatId)
  for (const ended of [run, ...neverStarted]) {
    hub.waiting.delete(ended)
    settle(ended, last.ending)
  }
  try {
    // Only the user's own messages wait for Retry, or go back into the draft.
    for (const { origin, queuedId = 0 } of neverStarted) {
      if (origin.kind !== 'user') store.unsent.unqueue(chatId, queuedId)
    }
    const { title, parentId } = hub.announce(chatId)
    deps.events.emit('chats.ended', { chatId, title, ending: last.ending, parentId, origin: run.origin })
    if (answered) nameChat(hub, chatId, answered.added)
  } catch (error) {
    deps.log.error('Announcing the end of a turn failed', error)
  }
}
