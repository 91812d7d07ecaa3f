import { ArrowRight, Columns2, Undo2, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Version } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { usePlace } from '../../lib/navigation.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Page, PaneHeader, Row, Spacer } from '../../ui/layout.tsx'
import { Banner, FailureBanner } from '../../ui/status.tsx'
import styles from '../agent.module.css'
import { Byline, ChatLink, RiskBadge } from '../labels.tsx'
import { show, type TabProps } from '../place.ts'
import { undoAfterReview } from '../take-back.ts'
import { VersionDiff } from './version-diff.tsx'

export function VersionPane({ agent }: TabProps): ReactNode {
  const { t } = useTranslation()
  const agentId = agent.id
  const { commit = agent.commit } = usePlace('agent')
  const { data: version, failure } = useQuery(api.agents.version, { agentId, commit })
  /** The version to compare with whichever is selected next. */
  const [held, setHeld] = useState<Version>()
  if (!version)
    return (
      <Page>
        <FailureBanner failure={failure} />
      </Page>
    )

  const other = held?.commit === version.commit ? undefined : held
  const [older, newer] = other && other.time > version.time ? [version, other] : [other, version]
  const undo = async (): Promise<unknown> =>
    (await undoAfterReview({ agentId, commit: version.commit })) && show({ commit: undefined })
  return (
    <>
      <PaneHeader title={other ? t('agent.history.comparing') : <span title={version.summary}>{version.summary}</span>}>
        {!held && <IconButton icon={Columns2} label={t('agent.history.compare')} onClick={() => setHeld(version)} />}
        {!held && version.parent && (
          <Button icon={Undo2} title={t('agent.history.undoHint')} onClick={undo}>
            {t('agent.review.apply.undo')}
          </Button>
        )}
      </PaneHeader>
      <div className={styles.pane}>
        {held ? (
          <Banner
            tone="accent"
            icon={Columns2}
            action={
              <IconButton small icon={X} label={t('agent.history.stopComparing')} onClick={() => setHeld(undefined)} />
            }
          >
            {other ? (
              <Row>
                <span className="truncate">{older?.summary}</span>
                <ArrowRight size={14} aria-hidden />
                <span className="truncate">{newer.summary}</span>
              </Row>
            ) : (
              t('agent.history.pickOther')
            )}
          </Banner>
        ) : (
          <Row>
            {version.risk && <RiskBadge risk={version.risk} />}
            <Byline of={version} />
            <Spacer />
            <ChatLink to={version} />
          </Row>
        )}
        <VersionDiff agentId={agentId} from={older?.commit} to={newer.commit} />
      </div>
    </>
  )
}
