import { MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { VList } from 'virtua'
import { visibleLines } from '../../shared/hidden-characters.ts'
import { Byline, showInChat } from '../agent/labels.tsx'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { IconButton } from '../ui/button.tsx'
import { FailureBanner, Loading } from '../ui/status.tsx'
import styles from './evidence.module.css'

interface OriginsViewProps {
  agentId: string
  path: string
  commit: string
  onLeave?(): void
}

/** A file with, beside each run of lines, the change and the message that put it there. */
export function OriginsView({ onLeave, ...file }: OriginsViewProps): ReactNode {
  const { t } = useTranslation()
  const { data: origins, failure } = useQuery(api.evidence.origins, file)
  if (!origins) return failure ? <FailureBanner failure={failure} /> : <Loading />
  return (
    <VList className={styles.origins} data={origins} tabIndex={0} role="group" aria-label={t('evidence.why.origins')}>
      {({ lines, version }, index) => (
        <div key={index} className={styles.origin}>
          <pre>{visibleLines(lines.join('\n')).trimEnd()}</pre>
          <div>
            <button
              type="button"
              title={t('agent.card.inHistory')}
              onClick={() => {
                onLeave?.()
                go('agent', { agentId: file.agentId, tab: 'history', commit: version.commit })
              }}
            >
              <span className="truncate">{version.summary}</span>
              <Byline of={version} />
            </button>
            {version.chatId && (
              <IconButton
                small
                icon={MessageSquare}
                label={t('agent.openChat')}
                onClick={() => showInChat(version, onLeave)}
              />
            )}
          </div>
        </div>
      )}
    </VList>
  )
}
