import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { SearchHit } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { ListBox } from '../../ui/list-box.tsx'
import { RelativeTime } from '../../ui/relative-time.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { titleOf } from './chat-actions.ts'
import styles from './list.module.css'

const HITS = { first: 50, most: 1000 }
const MAX_QUERY_CHARS = 1000
/** So that the match itself fits in a narrow pane. */
const LEAD_CHARS = 20

const keyOf = ({ chatId, messageId }: SearchHit): string => `${chatId} ${messageId}`

export function SearchResults({ query }: { query: string }): ReactNode {
  const { t } = useTranslation()
  const [selected, setSelected] = useState<string>()
  const [longQuery, setLongQuery] = useState<string>()
  const input = { query: query.slice(0, MAX_QUERY_CHARS), limit: longQuery === query ? HITS.most : HITS.first }
  const { data: hits, failure } = useQuery(api.chats.search, input, ['chats.deleted', 'chats.ended', 'chats.reset'])
  if (!hits) return <FailureBanner failure={failure} />
  if (hits.length === 0) return <p className={styles.nothing}>{t('common.noMatches')}</p>

  async function show(hit: SearchHit): Promise<void> {
    const { chatId, messageId } = hit
    setSelected(keyOf(hit))
    if (hit.onOtherBranch && messageId) await attempt(() => api.chats.switchBranch({ chatId, messageId }))
    go('chats', { chatId, messageId, match: hit.excerpt.match })
  }

  return (
    <ListBox
      label={t('chat.list.results')}
      items={hits}
      keyOf={keyOf}
      selected={selected}
      onSelect={(hit) => void show(hit)}
      onNearEnd={() => setLongQuery(query)}
    >
      {(hit) => (
        <div className={styles.hit}>
          <strong className="truncate">{hit.messageId ? titleOf(hit, t) : <Excerpt {...hit.excerpt} />}</strong>
          <RelativeTime time={hit.createdAt} />
          {hit.messageId && (
            <p>
              <Excerpt {...hit.excerpt} />
            </p>
          )}
        </div>
      )}
    </ListBox>
  )
}

function Excerpt({ before, match, after }: SearchHit['excerpt']): ReactNode {
  return (
    <>
      {before.length > LEAD_CHARS ? `…${before.slice(-LEAD_CHARS).toWellFormed()}` : before}
      <mark>{match}</mark>
      {after}
    </>
  )
}
