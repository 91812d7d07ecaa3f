import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import type { Excerpt, SearchHit } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Segmented } from '../../ui/inputs.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { RelativeTime } from '../../ui/relative-time.tsx'
import { Badge, FailureBanner } from '../../ui/status.tsx'
import { focusComposer } from '../composer/keys.ts'
import { titleOf } from './chat-actions.ts'
import styles from './list.module.css'

const HITS = { first: 50, most: 1000 }
const MAX_QUERY_CHARS = 1000
/** So that the match itself fits in a narrow pane. */
const LEAD_CHARS = 20
const ORDERS = ['newest', 'best'] as const

type Order = (typeof ORDERS)[number]

const keyOf = ({ chatId, messageId }: SearchHit): string => `${chatId} ${messageId}`

const useShownHit = create<{ key?: string }>(() => ({}))

function show(hit: SearchHit): void {
  useShownHit.setState({ key: keyOf(hit) })
  go('chats', { chatId: hit.chatId, messageId: hit.messageId, match: hit.excerpt.match })
}

/** Where no message holds every word, the best matches stand in. */
async function find({ order, ...input }: { order: Order; query: string; limit: number }) {
  const exact = order === 'newest' ? await api.chats.search(input) : []
  if (exact.length > 0) return { hits: exact, standIn: false }
  return { hits: await api.chats.recall(input), standIn: order === 'newest' }
}

interface SearchResultsProps {
  query: string
  /** Enter was pressed in the search field. */
  opensFirst: boolean
  onOpened(): void
}

export function SearchResults({ query, opensFirst, onOpened }: SearchResultsProps): ReactNode {
  const { t } = useTranslation()
  const [order, setOrder] = useState<Order>('newest')
  const selected = useShownHit(({ key }) => key)
  const [longQuery, setLongQuery] = useState<string>()
  const input = { order, query: query.slice(0, MAX_QUERY_CHARS), limit: longQuery === query ? HITS.most : HITS.first }
  const { data, failure, loading } = useQuery(find, input, ['chats.deleted', 'chats.ended', 'chats.reset'])

  const showFirst = useEffectEvent(() => {
    if (data?.hits[0]) show(data.hits[0])
    onOpened()
  })
  useEffect(() => {
    if (opensFirst && !loading) showFirst()
  }, [opensFirst, loading])

  if (!data) return <FailureBanner failure={failure} />
  const { hits, standIn } = data

  function press({ key }: KeyboardEvent): void {
    if (key !== 'Enter' || !hits[0]) return
    if (!hits.some((hit) => keyOf(hit) === selected)) show(hits[0])
    setTimeout(focusComposer)
  }

  return (
    <>
      <Segmented
        className={styles.order}
        label={t('recall.search.order')}
        value={order}
        options={ORDERS.map((value) => ({ value, label: t(`recall.search.${value}`) }))}
        onChange={setOrder}
      />
      {hits.length === 0 && <p className={styles.nothing}>{t('common.noMatches')}</p>}
      {hits.length > 0 && standIn && <p className={styles.note}>{t('recall.search.nearest')}</p>}
      {hits.length > 0 && (
        <ListBox
          label={t('chat.list.results')}
          items={hits}
          keyOf={keyOf}
          selected={selected}
          onSelect={show}
          onNearEnd={() => setLongQuery(query)}
          onKeyDown={press}
        >
          {(hit) => (
            <div className={styles.hit}>
              <strong className="truncate">
                {hit.messageId ? titleOf(hit, t) : <ShortExcerpt {...hit.excerpt} />}
              </strong>
              <RelativeTime time={hit.createdAt} />
              {hit.messageId && (
                <p>
                  <ShortExcerpt {...hit.excerpt} />
                </p>
              )}
              {hit.onOtherBranch && <Badge className={styles.branch}>{t('recall.search.otherBranch')}</Badge>}
            </div>
          )}
        </ListBox>
      )}
    </>
  )
}

function ShortExcerpt({ before, match, after }: Excerpt): ReactNode {
  return (
    <>
      {before.length > LEAD_CHARS ? `…${before.slice(-LEAD_CHARS).toWellFormed()}` : before}
      <mark>{match}</mark>
      {after}
    </>
  )
}
