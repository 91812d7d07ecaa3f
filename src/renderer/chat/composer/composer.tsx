import { ArrowUp, Paperclip, Square } from 'lucide-react'
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import { flushSync } from 'react-dom'
import { useTranslation } from 'react-i18next'
import { create, useStore } from 'zustand'
import { shortcutOf, useCommand } from '../../lib/commands.ts'
import { isComposing } from '../../lib/keyboard.ts'
import { attempt } from '../../lib/use-action.ts'
import { IconButton } from '../../ui/button.tsx'
import { Attachments } from '../attachments.tsx'
import { retireNewChat } from '../state/new-chat.ts'
import { useOpenChat, useView } from '../state/open-chat.ts'
import styles from './composer.module.css'
import { isSendKey } from './keys.ts'
import { useCompletion } from './use-completion.tsx'

/** Longer text that is pasted or dropped becomes a file, since a text box slows down with its length. */
const MAX_PASTED_CHARS = 50_000

/** What is typed while the next chat opens. It outlives this message box, for that chat's to take. */
const useTypedAhead = create(() => '')

/** `leaving`: another chat is being opened, and what is typed now is meant for that one. */
export function Composer({ leaving }: { leaving: boolean }): ReactNode {
  const { t } = useTranslation()
  const chat = useOpenChat()
  const { draft } = chat
  const { text, attachments, reading } = useStore(draft.store)
  const typedAhead = useTypedAhead()
  const running = useView(({ turn }) => !!turn)
  const area = useRef<HTMLTextAreaElement>(null)
  const picker = useRef<HTMLInputElement>(null)
  const [caret, setCaret] = useState<number>()
  const hasDraft = !!text.trim() || attachments.length + reading.length > 0

  useCommand('focusComposer', (slash) => {
    area.current?.focus()
    // A command from another screen is taken inside an effect, where React cannot flush.
    if (slash?.usage) queueMicrotask(() => complete({ start: 0, end: 0 }, `/${slash.name} `))
    else if (slash) void chat.command(`/${slash.name}`)
  })
  useLayoutEffect(() => {
    if (leaving || !typedAhead) return
    draft.change({ text: draft.store.getState().text + typedAhead })
    useTypedAhead.setState('')
  }, [draft, leaving, typedAhead])
  useLayoutEffect(() => {
    area.current?.setSelectionRange(area.current.value.length, area.current.value.length)
    // Whoever walks the list of chats with the arrow keys, or searches it, keeps the focus there.
    if (!document.querySelector('aside :is([role=grid], input):focus-visible, [data-modal]')) area.current?.focus()
  }, [])

  const completion = useCompletion(text, leaving ? undefined : caret, complete)

  function complete({ start, end }: { start: number; end: number }, completed: string): void {
    flushSync(() => draft.change({ text: text.slice(0, start) + completed + text.slice(end).trimStart() }))
    area.current?.setSelectionRange(start + completed.length, start + completed.length)
    setCaret(start + completed.length)
  }

  function send(): void {
    if (leaving) return
    // Without waiting for the core, so that New Chat never leads back here.
    if (hasDraft) retireNewChat(chat.chatId)
    void attempt(draft.send)
    area.current?.focus()
  }

  function press(event: KeyboardEvent): void {
    if (completion.takes(event)) event.preventDefault()
    else if (event.key === 'Escape' && running && !isComposing(event)) void chat.stop()
    else if (isSendKey(event)) {
      event.preventDefault()
      send()
    }
  }

  function attachIfLong(event: SyntheticEvent, given: string): void {
    if (given.length <= MAX_PASTED_CHARS) return
    event.preventDefault()
    draft.attach([new File([given], `${t('chat.composer.pastedText')}.txt`)])
  }

  function paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text/plain')
    const files = [...event.clipboardData.files]
    // Office programs put a picture of the copied text beside the text itself.
    const isText = pasted && (files.length === 0 || event.clipboardData.types.includes('text/html'))
    if (isText) return attachIfLong(event, pasted)
    event.preventDefault()
    draft.attach(files)
  }

  return (
    <div className={styles.composer}>
      {completion.list}
      <Attachments
        attachments={attachments}
        reading={reading}
        onRemove={(removed) => draft.change({ attachments: attachments.filter(({ id }) => id !== removed.id) })}
      />
      <div className={styles.line}>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            draft.attach([...(target.files ?? [])])
            target.value = ''
            area.current?.focus()
          }}
        />
        <IconButton icon={Paperclip} label={t('chat.composer.attach')} onClick={() => picker.current?.click()} />
        <textarea
          ref={area}
          rows={1}
          dir="auto"
          aria-label={t('chat.composer.label')}
          aria-autocomplete="list"
          {...completion.aria}
          placeholder={t(running ? 'chat.composer.placeholderRunning' : 'chat.composer.placeholder')}
          value={leaving ? typedAhead : text}
          onChange={({ target }) => {
            if (leaving) useTypedAhead.setState(target.value)
            else draft.change({ text: target.value })
            setCaret(target.selectionEnd)
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
          onFocus={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
          onBlur={() => setCaret(undefined)}
          onKeyDown={press}
          onPaste={paste}
          onDrop={(event) => attachIfLong(event, event.dataTransfer.getData('text/plain'))}
        />
        {running && (
          <IconButton
            className={styles.stop}
            variant="default"
            icon={Square}
            label={t('common.stop')}
            shortcut={shortcutOf('stop')}
            onClick={() => chat.stop().then(() => area.current?.focus())}
          />
        )}
        {(hasDraft || !running) && (
          <IconButton
            className={styles.send}
            variant="primary"
            icon={ArrowUp}
            label={t(running ? 'chat.composer.queue' : 'chat.composer.send')}
            shortcut="Enter"
            disabled={!hasDraft}
            onClick={send}
          />
        )}
      </div>
    </div>
  )
}
