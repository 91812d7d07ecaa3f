import { Lock, Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ToolCard } from '../../shared/contract/tools.ts'
import { go } from '../lib/navigation.ts'
import { Button } from '../ui/button.tsx'
import { Row } from '../ui/layout.tsx'
import styles from './proposal-card.module.css'

/** In a chat, a change that a protection refused, with the owner's way to make it. */
export function ProtectedCard({ agentId, path, place, reason, intent }: ToolCard & { kind: 'protected' }): ReactNode {
  const { t } = useTranslation()
  return (
    <div className={styles.card} role="group" aria-label={t('agent.card.protected')} data-tone="warning">
      <Lock size={16} aria-hidden />
      <div className={styles.content}>
        <span className={styles.state}>{t('agent.card.protected')}</span>
        {intent && <p className={styles.intent}>{intent}</p>}
        <Row className={styles.actions}>
          <span className={styles.files}>{t('agent.card.protectedBecause', { place, reason })}</span>
          <Button small icon={Pencil} onClick={() => go('agent', { agentId, tab: 'files', path, edit: true })}>
            {t('agent.card.editYourself')}
          </Button>
        </Row>
      </div>
    </div>
  )
}
