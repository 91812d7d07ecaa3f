import { createStore, type StoreApi } from 'zustand'
import type { Draft } from '../../../shared/contract/chats.ts'
import { fail } from '../../../shared/errors.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { shrinkImage } from './shrink-image.ts'

const SAVE_AFTER_MS = 300

interface DraftState extends Draft {
  /** The files that are still being read. */
  reading: File[]
  /** How many messages have been sent since the chat was opened. */
  sent: number
}

export interface DraftKeeper {
  store: StoreApi<DraftState>
  change(change: Partial<Draft>): void
  /** Puts a message that was not sent after all in front of what has been typed since. */
  takeBack(draft: Draft): void
  attach(files: File[]): void
  save(): Promise<void>
  /** Waits for the files being read and for a message being sent, then saves. */
  flush(): Promise<void>
  send(): Promise<void>
  /** The core makes a command that failed or was stopped the draft again, since a long request may follow its name. */
  recoverCommand(): Promise<void>
}

/** Holds what is being typed, and keeps the core's copy up to date. `ensureChat` makes the chat if it is new. */
export function keepDraft(chatId: string, initial: Draft, ensureChat: () => Promise<unknown>): DraftKeeper {
  const store = createStore<DraftState>(() => ({ ...initial, reading: [], sent: 0 }))
  let timer: number | undefined
  let unsaved = false
  let lastSent: string | undefined
  let attaching: Promise<unknown> = Promise.resolve()
  /** The names of the files that found no room, of those attached together. */
  const surplus: string[] = []
  let sending: Promise<unknown> = Promise.resolve()

  const inputOf = ({ text, attachments }: Draft) => ({ chatId, text, attachmentIds: attachments.map(({ id }) => id) })

  function change(part: Partial<Draft>): void {
    store.setState(part)
    unsaved = true
    timer ??= window.setTimeout(() => void attempt(save), SAVE_AFTER_MS)
  }

  function cancelSave(): void {
    clearTimeout(timer)
    timer = undefined
    unsaved = false
  }

  async function save(): Promise<void> {
    if (!unsaved) return
    cancelSave()
    try {
      await ensureChat()
      await api.chats.saveDraft(inputOf(store.getState()))
    } catch (error) {
      unsaved = true
      throw error
    }
  }

  function takeBack(draft: Draft): void {
    const { text, attachments } = store.getState()
    change({
      text: [draft.text, text].filter(Boolean).join('\n\n'),
      attachments: [...draft.attachments, ...attachments],
    })
  }

  async function read(file: File): Promise<void> {
    const { name, size } = file
    // The contract brings its schema library with it.
    const { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } = await import('../../../shared/contract/chats.ts')
    if (store.getState().attachments.length >= MAX_ATTACHMENTS) return void surplus.push(name)
    if (size > MAX_ATTACHMENT_BYTES) {
      throw fail('invalid', 'chat.composer.fileTooLarge', { name, megabytes: MAX_ATTACHMENT_BYTES / 2 ** 20 })
    }
    const bytes = await shrinkImage(file)
      .then((blob) => blob.bytes())
      .catch(() => {
        throw fail('invalid', 'chat.composer.unreadableFile', { name })
      })
    await ensureChat()
    const attachment = await api.chats.attach({ chatId, name, bytes })
    change({ attachments: [...store.getState().attachments, attachment] })
  }

  async function reportSurplus(): Promise<void> {
    const [name, ...others] = surplus.splice(0)
    if (name === undefined) return
    const { MAX_ATTACHMENTS: most } = await import('../../../shared/contract/chats.ts')
    const key = others.length > 0 ? 'chat.composer.surplusFiles' : 'chat.composer.tooManyFiles'
    throw fail('invalid', key, { name, others: others.length, most })
  }

  /** `earlier` settles once the messages before this one have been sent. */
  async function send(earlier: Promise<unknown>): Promise<void> {
    await attaching
    const draft = store.getState()
    if (isEmpty(draft)) return
    cancelSave()
    store.setState({ text: '', attachments: [], sent: draft.sent + 1 })
    lastSent = draft.text
    try {
      await earlier
      await ensureChat()
      const keepsFiles = draft.attachments.length > 0 && (await takesNoFiles(draft.text))
      await api.chats.send(inputOf(keepsFiles ? { ...draft, attachments: [] } : draft))
      if (keepsFiles) takeBack({ ...draft, text: '' })
      // Sending clears the core's copy, which may by now have held the next message.
      else if (!isEmpty(store.getState())) change({})
    } catch (error) {
      takeBack(draft)
      throw error
    }
  }

  return {
    store,
    change,
    takeBack,
    save,
    attach(files) {
      store.setState(({ reading }) => ({ reading: [...reading, ...files] }))
      for (const file of files) {
        attaching = attaching.then(async () => {
          await attempt(() => read(file))
          store.setState(({ reading }) => ({ reading: reading.filter((other) => other !== file) }))
          if (store.getState().reading.length === 0) await attempt(reportSurplus)
        })
      }
    },
    send() {
      const sent = send(sending)
      sending = Promise.allSettled([sending, sent])
      return sent
    },
    async flush() {
      await save()
      await Promise.all([attaching, sending])
      await save()
    },
    async recoverCommand() {
      const { draft } = await api.chats.get({ chatId })
      if (draft.text && draft.text === lastSent && draft.text !== store.getState().text) takeBack(draft)
    },
  }
}

const isEmpty = ({ text, attachments }: Draft): boolean => !text.trim() && attachments.length === 0

/** Whether the text is a command, such as `/compact`, that sends the model no message to put files in. */
async function takesNoFiles(text: string): Promise<boolean> {
  const [word] = text.toLowerCase().split(/\s/, 1)
  return (await api.chats.commands()).some(({ name, completes }) => word === `/${name}` && completes !== 'skill')
}
