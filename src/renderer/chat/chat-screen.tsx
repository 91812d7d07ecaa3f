import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import { useCommand } from '../lib/commands.ts'
import { go } from '../lib/navigation.ts'
import { onDemand } from '../lib/on-demand.tsx'
import { usePreviewed } from '../preview/state.ts'
import { SplitView } from '../ui/split-view.tsx'
import { FailureBanner } from '../ui/status.tsx'
import styles from './chat.module.css'
import { JobChips } from '../tools/job-chips.tsx'
import { Composer } from './composer/composer.tsx'
import { DropZone } from './composer/drop-zone.tsx'
import { focusComposer } from './composer/keys.ts'
import { Queue } from './composer/queue.tsx'
import { ChatHeader } from './header/chat-header.tsx'
import { ChatList } from './list/chat-list.tsx'
import { OpenChatContext, useOpenChat, useView } from './state/open-chat.ts'
import { useShownChat } from './state/use-shown-chat.ts'
import { Welcome } from './welcome.tsx'

const PreviewPane = onDemand(() => import('../preview/pane.tsx'))

type Flow = typeof import('./flow.ts')

export function ChatScreen(): ReactNode {
  const { open, failure, leaving } = useShownChat()
  const flow = useFlow(!!open)
  useCommand('newChat', () => {
    go('chats', {})
    focusComposer()
  })
  return (
    <SplitView id="chats" list={<ChatList />}>
      {failure && (
        <div className={styles.failure}>
          <FailureBanner failure={failure} />
        </div>
      )}
      {open && (
        <OpenChatContext value={open}>
          <ChatPane flow={flow} leaving={leaving} />
        </OpenChatContext>
      )}
    </SplitView>
  )
}

/** Loaded once the screen is usable. Suspense would hold the first chat back for its fallback's least time. */
function useFlow(wanted: boolean): Flow | undefined {
  const [flow, setFlow] = useState<Flow>()
  useEffect(() => {
    if (wanted) void import('./flow.ts').then(setFlow)
  }, [wanted])
  return flow
}

function ChatPane({ flow, leaving }: { flow?: Flow; leaving: boolean }): ReactNode {
  const { chatId, store, stop } = useOpenChat()
  const parentId = useView(({ chat }) => chat?.parentId)
  const isEmpty = useView(({ messages, turn, chat }) => messages.length === 0 && !turn && !chat?.ending)
  const previewed = usePreviewed((all) => all[chatId]?.path)

  /** In a text box, a menu or the preview, Esc means something else. */
  function stopOnEscape({ key, target, currentTarget }: KeyboardEvent): void {
    if (key !== 'Escape' || !(target instanceof Element) || !currentTarget.contains(target)) return
    if (store.getState().turn && !target.closest('textarea, input, [data-popup-open], [data-preview]')) void stop()
  }

  return (
    <div className={styles.panes} onKeyDown={stopOnEscape}>
      <DropZone className={styles.pane}>
        <ChatHeader />
        {isEmpty ? <Welcome /> : flow && <flow.Transcript key={chatId} />}
        <div key={`dock ${chatId}`} className={styles.dock}>
          {flow && <flow.OpenQuestion />}
          {flow && <flow.OpenTodos />}
          <JobChips chatId={parentId ?? chatId} />
          <Queue />
          {parentId ? flow && <flow.SubagentBar parentId={parentId} /> : <Composer leaving={leaving} />}
        </div>
      </DropZone>
      {previewed && <PreviewPane key={chatId} path={previewed} />}
    </div>
  )
}
