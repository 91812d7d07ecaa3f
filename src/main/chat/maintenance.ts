import { rm } from 'node:fs/promises'
import { eraseDeleted, markForErasing, removeMigrationCopies } from '../storage/erase.ts'
import { skillSetOf } from './context/active-skills.ts'
import type { Hub } from './hub.ts'
import { closeRuns } from './running/runner.ts'
import { viewOf } from './running/stored-conversation.ts'

const DAY_MS = 24 * 60 * 60 * 1000
const RESTORABLE_MS = 30 * DAY_MS
const PURGE_EVERY_MS = 60 * 60 * 1000
const POLL_MS = 1000

export interface Maintenance {
  /** The user is typing in this chat. Loads, once, what a first turn would otherwise keep them waiting for. */
  warmUp(chatId: string): void
}

/** Starts what goes on beside the user's own calls, and ends it and all turns when the app closes. */
export function startMaintenance(hub: Hub): Maintenance {
  const { deps, store } = hub
  const pending = new Set<Promise<unknown>>()
  function inBackground(what: string, work: () => unknown): void {
    const done: Promise<unknown> = Promise.resolve()
      .then(work)
      .catch((error) => deps.log.error(`${what} failed`, error))
      .finally(() => pending.delete(done))
    pending.add(done)
  }

  deps.events.on('chats.ended', () => inBackground('Indexing messages', store.search.catchUp))
  const purge = (): void => inBackground('Purging chats', () => purgeExpired(hub))
  deps.events.on('chats.deleted', purge)
  const purging = setInterval(purge, PURGE_EVERY_MS).unref()
  purge()
  let poll: NodeJS.Timeout | undefined
  if (deps.watching) {
    const follow = followOtherProcesses(hub)
    poll = setInterval(() => inBackground('Following other processes', follow), POLL_MS).unref()
  }
  // Turns stop before their commands and MCP servers do, or they would report those as failed and go on.
  deps.closing.addEventListener('abort', () => void closeRuns(hub))
  deps.onClose(async () => {
    clearInterval(poll)
    clearInterval(purging)
    await closeRuns(hub)
    await Promise.all(pending)
  })

  let isWarm = !deps.watching
  return {
    warmUp(chatId) {
      // Whatever fails here fails again in the turn, which says so.
      if (!isWarm) inBackground('Warming up', () => loadForTurn(hub, chatId).catch(() => undefined))
      isWarm = true
    },
  }
}

/** It reaches no server, and starts none. */
async function loadForTurn(hub: Hub, chatId: string): Promise<void> {
  const conversation = viewOf(hub, chatId)
  await skillSetOf(conversation, await conversation.agent())
  await hub.deps.skills.appTools()
}

/** Removes for good the chats that can no longer be restored. */
export async function purgeExpired({ deps, store, scratchDir, lockFile }: Hub): Promise<void> {
  // Only attachments over a day old: a newer one may be about to join a draft or a message.
  store.attachments.discard(store.attachments.unsentBefore(Date.now() - DAY_MS))
  const expired = store.chats.deletedBefore(Date.now() - RESTORABLE_MS)
  for (const chatId of expired) {
    await rm(scratchDir(chatId), { recursive: true, force: true })
    await rm(lockFile(chatId), { force: true })
    deps.tools.forgetChat(chatId)
    await deps.checkpoints.forgetChat(chatId)
    markForErasing(deps.db)
    store.purge(chatId)
  }
  await eraseDeleted(deps.db)
  await removeMigrationCopies(deps.db, Date.now() - RESTORABLE_MS)
}

function followOtherProcesses(hub: Hub): () => void {
  const { deps, store } = hub
  // Chats that other processes run. A killed process writes nothing, so each is polled until its lock is free.
  const running = new Set<string>()
  return () => {
    const changed = store.chats.changedElsewhere()
    const quiet = [...running].flatMap((id) => store.chats.find(id) ?? [])
    const ended = quiet.filter((chat) => hub.summarise(chat).activity !== 'elsewhere')
    for (const { id: chatId, deletedAt } of new Map([...ended, ...changed].map((chat) => [chat.id, chat])).values()) {
      running.delete(chatId)
      if (deletedAt) deps.events.emit('chats.deleted', { chatId })
      else {
        if (hub.announce(chatId).activity === 'elsewhere') running.add(chatId)
        deps.events.emit('chats.reset', { chatId })
      }
    }
  }
}
