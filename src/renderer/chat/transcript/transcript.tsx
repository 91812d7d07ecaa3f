import { ArrowDown } from 'lucide-react'
import {
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react'
import { useTranslation } from 'react-i18next'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { SnapshotProgress } from '../../changes/snapshot-progress.tsx'
import { TurnCards } from '../../changes/turn-card.tsx'
import { attempt } from '../../lib/use-action.ts'
import { ChatFiles } from '../../preview/chat-files.tsx'
import { IconButton } from '../../ui/button.tsx'
import { useLeftOff } from '../state/left-off.ts'
import { useOpenChat, useView } from '../state/open-chat.ts'
import type { Hit } from '../state/view.ts'
import { FoldsProvider } from './fold.tsx'
import { HiddenHit } from './hidden-hit.tsx'
import { markMatch } from './mark-match.ts'
import { NoteRow } from './note-row.tsx'
import { ReplyActions } from './reply-actions.tsx'
import { ReplyRow } from './reply-row.tsx'
import { messageIdOf, proposalIn, type Row, rowIndexOf, rowsOf } from './rows.ts'
import { SubagentOrCallRow } from './subagent-row.tsx'
import { SummaryCard } from './summary-card.tsx'
import styles from './transcript.module.css'
import { TurnStatus } from './turn-status.tsx'
import { useFollow } from './use-follow.ts'
import { UserRow } from './user-row.tsx'
import { WaitingProposal } from './waiting-proposal.tsx'

const LOAD_MORE_WITHIN_PX = 1200
const CARD_BUTTONS_PX = 40
/** On the tall side, so that opening a chat draws few rows that turn out to be out of view. */
const GUESSED_ROW_PX = 140
const HIT_MARGIN_PX = 72

export function Transcript(): ReactNode {
  const { count, ...hit } = useView((view) => view.opening)
  return (
    <FoldsProvider>
      <ChatFiles>
        <Messages key={count} {...hit} />
      </ChatFiles>
    </FoldsProvider>
  )
}

/** The loaded messages, opened at their end, at a search hit, or where they were left. */
function Messages({ messageId, match, depth: startDepth }: Hit): ReactNode {
  const { t } = useTranslation()
  const chat = useOpenChat()
  const messages = useView((view) => view.messages)
  const shifted = useView((view) => view.shifted)
  const hasNewer = useView((view) => view.hasNewer)
  const open = useView((view) => !!view.turn || view.hasNewer)
  const streaming = useView(({ turn }) => !!(turn?.text || turn?.reasoning)) && !hasNewer
  const rows = useMemo(() => rowsOf(messages, { open, streaming }), [messages, open, streaming])
  const start = messageId === undefined ? -1 : rowIndexOf(rows, messageId)
  const isHit = messageId !== undefined && startDepth === undefined
  // For a hit on another branch, `start` is only the nearest row.
  const hit = isHit && messages.some(({ id }) => id === messageId) ? start : -1

  const scroller = useRef<HTMLDivElement>(null)
  const list = useRef<VirtualizerHandle>(null)
  const { following, follow, stayAway } = useFollow(scroller, { initially: start < 0, possible: !hasNewer })

  const showStart = useEffectEvent(() => {
    const { rows: below = 0, pixels: offset = -HIT_MARGIN_PX } = startDepth ?? {}
    if (start >= 0) list.current?.scrollToIndex(start + below, { offset })
    else list.current?.scrollToIndex(rows.length - 1, { align: 'end', offset: window.innerHeight })
  })
  const leave = useEffectEvent(() => {
    useLeftOff.setState({ [chat.chatId]: following || !list.current ? undefined : topOf(list.current, rows) })
  })
  useLayoutEffect(() => {
    showStart()
    return () => leave()
  }, [])

  const hasShownMatch = useRef(false)
  const watchHit = useCallback(
    (row: HTMLDivElement) => {
      if (!match) return
      return markMatch(row, match, (range) => {
        if (hasShownMatch.current) return
        hasShownMatch.current = true
        const depth = range.getBoundingClientRect().top - row.getBoundingClientRect().top
        if (depth <= window.innerHeight / 3) return
        // The rest of a long message is still to be drawn, so the match may be at the end for now.
        stayAway()
        list.current?.scrollToIndex(Number(row.dataset.hit), { offset: depth - 2 * HIT_MARGIN_PX })
      })
    },
    [match, stayAway],
  )

  useEffect(() => {
    if (following) chat.forgetOldest()
  }, [chat, following, messages])

  function showEnd(): void {
    if (hasNewer) void attempt(() => chat.open())
    else follow(true)
  }
  const showSent = useEffectEvent(showEnd)
  useEffect(() => chat.draft.store.subscribe((now, before) => now.sent > before.sent && showSent()), [chat])

  const [passedProposal, setPassedProposal] = useState<string>()
  function watchProposal(offset: number): void {
    const index = rows.findLastIndex(proposalIn)
    const end =
      list.current && index >= 0 ? list.current.getItemOffset(index) + list.current.getItemSize(index) : Infinity
    setPassedProposal(end - CARD_BUTTONS_PX < offset ? proposalIn(rows[index]) : undefined)
  }

  function loadNearEdges(): void {
    if (!scroller.current) return
    const { scrollTop, scrollHeight, clientHeight } = scroller.current
    if (scrollTop < LOAD_MORE_WITHIN_PX) void chat.loadMore('older')
    if (scrollHeight - clientHeight - scrollTop < LOAD_MORE_WITHIN_PX) void chat.loadMore('newer')
  }

  return (
    <div className={styles.transcript}>
      {isHit && <HiddenHit messageId={messageId} match={match} />}
      <div
        ref={scroller}
        className={styles.scroller}
        role="log"
        aria-live="off"
        aria-label={t('chat.messages')}
        tabIndex={0}
        onWheel={loadNearEdges}
      >
        <div>
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={rows}
            keepMounted={streaming ? [rows.length - 1] : undefined}
            itemSize={GUESSED_ROW_PX}
            shift={shifted}
            onScroll={watchProposal}
            onScrollEnd={loadNearEdges}
          >
            {(row, index) => (
              <div
                key={row.key}
                className={styles.row}
                data-kind={row.kind}
                data-hit={index === hit ? index : undefined}
                ref={index === hit ? watchHit : undefined}
              >
                {contentOf(row, index === hit)}
              </div>
            )}
          </Virtualizer>
          <div className={styles.end}>
            <SnapshotProgress />
            {!hasNewer && <TurnStatus />}
          </div>
        </div>
      </div>
      {passedProposal && <WaitingProposal id={passedProposal} />}
      {!following && (
        <IconButton className={styles.toEnd} icon={ArrowDown} label={t('chat.toLatest')} onClick={showEnd} />
      )}
    </div>
  )
}

/** The top of the view, measured from a stored message, since a reply that is being written has no id yet. */
function topOf(list: VirtualizerHandle, rows: readonly Row[]): Hit {
  const top = list.findItemIndex(list.scrollOffset)
  const ids = rows.slice(0, top + 1).map(messageIdOf)
  const index = Math.max(0, ids.findLastIndex(Boolean))
  return {
    messageId: ids[index] || undefined,
    depth: { rows: top - index, pixels: list.scrollOffset - list.getItemOffset(top) },
  }
}

function contentOf(row: Row, isHit: boolean): ReactNode {
  switch (row.kind) {
    case 'user':
      return <UserRow message={row.message} />
    case 'reply':
      return <ReplyRow rowKey={row.key} message={row.message} earlier={row.earlier} />
    case 'call':
      return <SubagentOrCallRow rowKey={row.key} call={row.call} result={row.message} isHit={isHit} />
    case 'actions':
      return (
        <>
          <TurnCards replyIds={row.replyIds} />
          <ReplyActions reply={row.reply} parts={row.parts} fork={row.fork} />
        </>
      )
    case 'note':
      return <NoteRow note={row.message} />
    case 'summary':
      return <SummaryCard point={row.message} />
  }
}
