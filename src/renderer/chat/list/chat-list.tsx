import { CircleAlert, EyeOff, Hand, SquarePen } from 'lucide-react'
import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ChatSummary } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { runCommand, shortcutOf } from '../../lib/commands.ts'
import { isComposing } from '../../lib/keyboard.ts'
import { go } from '../../lib/navigation.ts'
import { readInPages } from '../../lib/read-in-pages.ts'
import { useQuery } from '../../lib/use-query.ts'
import { IconButton } from '../../ui/button.tsx'
import { SearchInput } from '../../ui/inputs.tsx'
import { PaneHeader } from '../../ui/layout.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { Menu } from '../../ui/menu.tsx'
import { FailureBanner, Spinner } from '../../ui/status.tsx'
import { focusComposer } from '../composer/keys.ts'
import { useUnread } from '../notices.ts'
import { useNewChat, useShownChatId } from '../state/new-chat.ts'
import { chatActions, deleteChat, renameChat, titleOf } from './chat-actions.ts'
import styles from './list.module.css'
import { SearchResults } from './search-results.tsx'

const PAGE = 100
const DAY_MS = 24 * 60 * 60 * 1000

const daysBeforeMidnight = (time: number): number => (new Date().setHours(24, 0, 0, 0) - time) / DAY_MS

async function latestChats(count: number): Promise<{ chats: ChatSummary[]; total: number }> {
  const [chats, { total }] = await readInPages(count, {
    read: (slice) => api.chats.list({ ...slice, withDrafts: true }),
    rowsOf: (page) => page.chats,
    keyOf: ({ id }) => id,
  })
  return { chats, total }
}

export function ChatList(): ReactNode {
  const { t } = useTranslation()
  const [query, setQuery] = useState('')
  /** The query for which Enter was pressed. Its hits may not have come yet. */
  const [entered, setEntered] = useState<string>()

  return (
    <>
      <PaneHeader title={t('shell.screens.chats')}>
        <IconButton
          icon={SquarePen}
          label={t('chat.list.new')}
          shortcut={shortcutOf('newChat')}
          onClick={() => runCommand('newChat')}
        />
      </PaneHeader>
      <div
        className={styles.search}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && setEntered(query)}
      >
        <SearchInput label={t('chat.list.search')} value={query} onChange={setQuery} />
      </div>
      {query.trim() ? (
        <SearchResults query={query} opensFirst={entered === query} onOpened={() => setEntered(undefined)} />
      ) : (
        <AllChats />
      )}
    </>
  )
}

function AllChats(): ReactNode {
  const { t } = useTranslation()
  const [limit, setLimit] = useState(PAGE)
  const { data, failure } = useQuery(latestChats, limit, ['chats.changed', 'chats.deleted'])
  const newId = useNewChat(({ id }) => id)
  const shownId = useShownChatId()
  if (!data) return <FailureBanner failure={failure} />
  const chats = data.chats.filter(({ id, title }) => id !== newId || title)
  if (chats.length === 0) return <p className={styles.nothing}>{t('chat.list.empty')}</p>

  function groupOf({ pinned, updatedAt }: ChatSummary): string {
    const days = daysBeforeMidnight(updatedAt)
    if (pinned) return t('chat.list.groups.pinned')
    if (days > 30) return t('chat.list.groups.month', { time: new Date(updatedAt) })
    return t(`chat.list.groups.${days <= 1 ? 'today' : days <= 2 ? 'yesterday' : days <= 7 ? 'week' : 'thirtyDays'}`)
  }

  function press(event: KeyboardEvent): void {
    const { key, metaKey, shiftKey, repeat, currentTarget } = event
    const chat = chats.find(({ id }) => id === shownId)
    if (!chat || repeat) return
    if (key === 'Enter') setTimeout(focusComposer)
    if (key === 'ContextMenu' || (key === 'F10' && shiftKey)) {
      event.preventDefault()
      currentTarget.querySelector<HTMLElement>('[aria-selected=true] button')?.click()
    }
    if (key === 'F2') void renameChat(chat, t)
    if (key === 'Delete' || (key === 'Backspace' && metaKey)) {
      // The arrow keys go on from here, not from the top.
      const neighbour = chats[chats.indexOf(chat) + 1] ?? chats[chats.indexOf(chat) - 1]
      if (neighbour) go('chats', { chatId: neighbour.id })
      void deleteChat(chat, t)
    }
  }

  return (
    <ListBox
      label={t('shell.screens.chats')}
      items={chats}
      keyOf={({ id }) => id}
      selected={shownId}
      onSelect={({ id }) => go('chats', { chatId: id })}
      groupOf={groupOf}
      onNearEnd={() => data.total > data.chats.length && setLimit(data.chats.length * 2)}
      onKeyDown={press}
    >
      {(chat) => <ChatRow {...chat} isShown={chat.id === shownId} />}
    </ListBox>
  )
}

const ChatRow = memo(function ChatRow({ isShown, ...chat }: ChatSummary & { isShown: boolean }): ReactNode {
  const { t } = useTranslation()
  const unread = useUnread((chats) => chats[chat.id])
  const state = chat.activity === 'idle' ? unread : chat.activity === 'asking' ? 'asking' : 'running'
  // A menu is slow to make, and most rows are only scrolled past.
  const [pointedAt, setPointedAt] = useState(false)
  const row = useRef<HTMLDivElement>(null)
  return (
    <div
      ref={row}
      className={styles.chat}
      onPointerEnter={() => setPointedAt(true)}
      onContextMenu={({ currentTarget }) => currentTarget.querySelector('button')?.click()}
    >
      <span className="truncate" title={chat.title}>
        {titleOf(chat, t)}
      </span>
      {chat.private && (
        <span className={styles.state} role="img" title={t('recall.private.badge')}>
          <EyeOff size={13} aria-hidden />
        </span>
      )}
      {state && (
        <span className={styles.state} data-state={state} role="img" title={t(`chat.list.states.${state}`)}>
          {state === 'running' && <Spinner />}
          {state === 'asking' && <Hand size={14} aria-hidden />}
          {state === 'failed' && <CircleAlert size={14} aria-hidden />}
        </span>
      )}
      {(pointedAt || isShown) && (
        <span className={styles.menu} onClick={(event) => event.stopPropagation()}>
          <Menu items={chatActions(chat, t)} returnTo={() => row.current?.closest<HTMLElement>('[role=grid]')} />
        </span>
      )}
    </div>
  )
})
