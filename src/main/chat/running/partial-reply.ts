import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isLocked, tryLock } from '../../storage/process-lock.ts'
import type { StoredReply } from '../../storage/stored-message.ts'
import type { Hub } from '../hub.ts'
import type { TurnHost } from '../turn/host.ts'

// A reply is stored once it is whole. While it streams it is also appended to a file, a line of JSON at a time, so that
// a kill loses only its last moment.

const SAVE_EVERY_MS = 250

interface Piece extends Pick<StoredReply, 'agentCommit' | 'skills' | 'model'> {
  /** The last message before the reply. */
  afterId: number | undefined
  text: string
  reasoning: string
}

const fileOf = ({ deps }: Hub, chatId: string): string => join(deps.home.root, 'locks', 'replies', chatId)

/** Runs a turn with a host that also saves each reply as it streams. */
export async function savingPartialReplies<Result>(
  hub: Hub,
  chatId: string,
  host: TurnHost,
  turn: (host: TurnHost) => Promise<Result>,
): Promise<Result> {
  const file = fileOf(hub, chatId)
  let source: Pick<Piece, 'agentCommit' | 'skills' | 'model'> | undefined
  let unsaved = { text: '', reasoning: '' }
  let afterId: number | undefined
  let timer: NodeJS.Timeout | undefined
  let hasFile = false

  function save(): void {
    timer = undefined
    try {
      mkdirSync(dirname(file), { recursive: true })
      hasFile = true
      appendFileSync(file, `${JSON.stringify({ ...source, afterId, ...unsaved })}\n`, { mode: 0o600 })
      unsaved = { text: '', reasoning: '' }
    } catch (error) {
      hub.deps.log.error('Saving a partial reply failed', error)
    }
  }

  function discard(): void {
    clearTimeout(timer)
    timer = undefined
    unsaved = { text: '', reasoning: '' }
    if (hasFile) rmSync(file, { force: true })
    hasFile = false
  }

  try {
    return await turn({
      ...host,
      onRequest(context, frame) {
        host.onRequest?.(context, frame)
        discard()
        source = {
          agentCommit: frame.agent.commit,
          skills: frame.skills.map(({ name }) => name),
          model: frame.model.ref,
        }
        afterId = lastIdOf(hub, chatId)
      },
      onProgress(progress) {
        host.onProgress?.(progress)
        if (progress.type === 'retry' || progress.type === 'reset') discard()
        else if (progress.type === 'text' || progress.type === 'reasoning') {
          unsaved[progress.type] += progress.delta
          timer ??= setTimeout(save, SAVE_EVERY_MS)
        }
      },
    })
  } finally {
    discard()
  }
}

/** Stores what a killed process had streamed, if the chat is idle. */
export function recoverPartialReply(hub: Hub, chatId: string): void {
  if (hub.runs.has(chatId) || !existsSync(fileOf(hub, chatId)) || isLocked(hub.lockFile(chatId))) return
  const release = tryLock(hub.lockFile(chatId))
  try {
    if (release) storePartialReply(hub, chatId)
  } finally {
    release?.()
  }
}

/** Stores it as a reply that was stopped, which Continue takes up. Needs the chat's lock. */
export function storePartialReply(hub: Hub, chatId: string): void {
  const file = fileOf(hub, chatId)
  if (!existsSync(file)) return
  const pieces = piecesIn(file)
  const [first] = pieces
  const content = pieces.map(({ text }) => text).join('')
  // The chat has moved on if the whole reply was stored before the kill, or a backup was restored since.
  if (first && content && first.afterId === lastIdOf(hub, chatId)) {
    const { agentCommit, skills, model } = first
    const reasoning = pieces.map((piece) => piece.reasoning).join('') || undefined
    const reply = { content: content.toWellFormed(), reasoning, toolCalls: [], agentCommit, skills, model }
    hub.post(chatId, { role: 'assistant', ...reply, incomplete: 'stopped' })
  }
  rmSync(file)
}

/** Those before the first line that a power cut or a full disk left unfinished. */
function piecesIn(file: string): Piece[] {
  const pieces: Piece[] = []
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    try {
      pieces.push(JSON.parse(line) as Piece)
    } catch {
      break
    }
  }
  return pieces
}

function lastIdOf({ store }: Hub, chatId: string): number | undefined {
  const [last] = store.messages.backwards(chatId)
  return last?.id
}
