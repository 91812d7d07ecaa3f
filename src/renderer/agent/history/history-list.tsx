import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Version } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { usePlace } from '../../lib/navigation.ts'
import { readInPages } from '../../lib/read-in-pages.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { RowText } from '../../ui/lists.tsx'
import { Badge, FailureBanner } from '../../ui/status.tsx'
import styles from '../agent.module.css'
import { Byline } from '../labels.tsx'
import { show, type TabProps } from '../place.ts'
import { rollBack } from '../take-back.ts'

const FIRST_PAGE = 200

async function latestVersions(input: {
  agentId: string
  limit: number
}): Promise<{ versions: Version[]; hasMore: boolean }> {
  const [versions, { hasMore }] = await readInPages(input.limit, {
    read: ({ limit }, last?: Version) => api.agents.history({ ...input, limit, before: last?.commit }),
    rowsOf: (page) => page.versions,
    keyOf: ({ commit }) => commit,
  })
  return { versions, hasMore }
}

export function HistoryList({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const { commit: selected = agent.commit } = usePlace('agent')
  const [limit, setLimit] = useState(FIRST_PAGE)
  const { data, failure, loading } = useQuery(latestVersions, { agentId: agent.id, limit }, ['agents.committed'])
  if (!data) return <FailureBanner failure={failure} />
  return (
    <ListBox
      label={t('agent.tabs.history')}
      items={data.versions}
      keyOf={({ commit }) => commit}
      selected={selected}
      // The newest is followed rather than named, so that the pane moves on when a change is applied.
      onSelect={({ commit }) => show({ commit: commit === agent.commit ? undefined : commit })}
      onNearEnd={() => data.hasMore && !loading && setLimit(limit * 2)}
    >
      {(version) => (
        <>
          <RowText title={version.summary}>
            <Byline of={version} withRisk />
          </RowText>
          {version === data.versions[0] ? (
            <Badge tone="accent">{t('agent.history.current')}</Badge>
          ) : (
            <Button
              small
              className={styles.rollBack}
              title={t('agent.history.rollBackHint')}
              onClick={async () =>
                (await rollBack({ agentId: agent.id, commit: version.commit })) && show({ commit: undefined })
              }
            >
              {t('agent.review.apply.rollback')}
            </Button>
          )}
        </>
      )}
    </ListBox>
  )
}
