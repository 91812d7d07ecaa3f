import type { ChatImportReport, ImportingEvents, LeftBehind } from '../../../shared/contract/importing.ts'
import { codeOf, fail, failureOf, messageOf, type PrenticeError } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { isRecord } from '../../../shared/json.ts'
import type { ImportingDeps } from '../deps.ts'
import { readChatGpt } from './chatgpt.ts'
import { readClaude } from './claude.ts'
import { type ExportFile, exportFiles } from './export-files.ts'
import type { ExportedChat } from './exported-chat.ts'
import { saveChat } from './save-chat.ts'
import { MAX_CHAT_CHARS, type ObjectText, splitObjects } from './split-objects.ts'

const MAX_LISTED = 100
const PROGRESS_EVERY_MS = 250
const LOOKS_LIKE_CHAT = /"(mapping|chat_messages)"\s*:/
const TITLE = /"(?:title|name)"\s*:\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4}){1,200}")/u

export interface ChatImport {
  source: string
  agentId: string
  withDeleted: boolean
  signal: AbortSignal
  onProgress(progress: Omit<ImportingEvents['importing.progress'], 'runId'>): void
}

/** Streams an export into the database, one chat at a time. */
export async function importChats(deps: ImportingDeps, job: ChatImport): Promise<ChatImportReport> {
  const { hub } = deps.chats
  const { source, signal } = job
  const counts = { added: 0, updated: 0, unchanged: 0, deleted: 0, empty: 0, failed: 0, filesLeftOut: 0 }
  const failures: LeftBehind[] = []
  const otherFiles: string[] = []
  const pace = createPacer()
  const { files, bytes, close } = await exportFiles(source)
  const progress = { chats: 0, readBytes: 0, bytes }
  let toldAt = 0
  let unannounced: string | undefined

  function noteFailure(failure: LeftBehind): void {
    counts.failed++
    if (failures.length < MAX_LISTED) failures.push(failure)
  }

  async function catchUp(): Promise<void> {
    // One announcement has every list of chats read again.
    if (unannounced) hub.announce(unannounced)
    unannounced = undefined
    // Indexed as they come, the chats do not hold up the first search.
    await hub.store.search.catchUp()
    job.onProgress({ ...progress })
    toldAt = performance.now()
  }

  function save(chat: ExportedChat): void {
    const { outcome, chatId, filesLeftOut = 0 } = saveChat(hub, chat, job)
    counts[outcome]++
    counts.filesLeftOut += filesLeftOut
    if (!chatId) return
    if (outcome === 'added') unannounced = chatId
    else deps.events.emit('chats.reset', { chatId: hub.announce(chatId).id })
  }

  async function* chunksOf(file: ExportFile): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of await file.read()) {
        signal.throwIfAborted()
        progress.readBytes += chunk.length
        yield chunk
      }
    } catch (error) {
      if (!signal.aborted) noteFailure({ name: file.name, reason: unreadable(error).failure })
    }
  }

  async function importFile(file: ExportFile): Promise<void> {
    // In a file that holds no chats, these are no failures.
    const strays: LeftBehind[] = []
    let holdsChats = false
    let position = 0
    for await (const object of splitObjects(chunksOf(file))) {
      if (signal.aborted) return
      position++
      holdsChats ||= LOOKS_LIKE_CHAT.test(object.text)
      try {
        save(chatIn(object))
      } catch (error) {
        // A full disk is not this chat's fault, and would fail all the others.
        if (codeOf(error)?.startsWith('SQLITE_')) throw error
        const name = JSON.parse(TITLE.exec(object.text)?.[1] ?? '""') || `${file.name} #${position}`
        if (holdsChats) noteFailure({ name, reason: failureOf(error) })
        else if (strays.length < MAX_LISTED) strays.push({ name, reason: failureOf(error) })
      }
      if (holdsChats) progress.chats++
      await (performance.now() - toldAt > PROGRESS_EVERY_MS ? catchUp() : pace())
    }
    if (holdsChats) strays.forEach(noteFailure)
    else if (otherFiles.length < MAX_LISTED && !signal.aborted) otherFiles.push(file.name)
  }

  try {
    for (const file of files) if (!signal.aborted) await importFile(file)
    await catchUp()
  } finally {
    close()
  }
  if (progress.chats + counts.failed === 0 && !signal.aborted)
    throw fail('invalid', 'importing.errors.noChats', { source })
  return { ...counts, failures, otherFiles, cancelled: signal.aborted }
}

const unreadable = (error: unknown): PrenticeError =>
  fail('invalid', 'importing.unreadable', { cause: messageOf(error) })

function chatIn({ value: chat = {}, flaw }: ObjectText): ExportedChat {
  if (flaw instanceof Error) throw unreadable(flaw)
  if (flaw) throw fail('invalid', `importing.chats.${flaw}`, { millions: MAX_CHAT_CHARS / 1e6 })
  if (isRecord(chat.mapping)) return readChatGpt(chat)
  if (Array.isArray(chat.chat_messages)) return readClaude(chat)
  throw fail('invalid', 'importing.chats.noMessages')
}
