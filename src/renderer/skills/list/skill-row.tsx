import { Code, Pin, TriangleAlert } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { SkillSummary } from '../../../shared/contract/skills.ts'
import { Row, Spacer } from '../../ui/layout.tsx'
import { descriptionOf } from '../description.ts'
import styles from '../skills.module.css'
import { StatusBadge } from '../status-badge.tsx'

export const SkillRow = memo(function SkillRow({ skill }: { skill: SkillSummary }): ReactNode {
  const { t } = useTranslation()
  const { name, scope, status, problems, pinned, hasCode } = skill
  const isReady = status === 'ready'
  // Skills that share a name get their collection's as a prefix, which would leave no room for their own.
  const prefix = problems.some(({ code }) => code === 'duplicateName') ? name.slice(0, name.lastIndexOf(':') + 1) : ''
  return (
    <div className={styles.row} data-off={!isReady || undefined}>
      <Row gap={5}>
        <strong className="truncate" title={name}>
          {name.slice(prefix.length)}
          {prefix && <span className={styles.small}> {prefix.slice(0, -1)}</span>}
        </strong>
        {pinned && <Pin size={12} role="img" aria-label={t('skills.switches.pinned')} />}
        {hasCode && <Code size={12} role="img" aria-label={t('skills.hasCode')} />}
        {isReady && problems.length > 0 && (
          <TriangleAlert
            size={12}
            color="var(--warning)"
            role="img"
            aria-label={t('skills.problems', { count: problems.length })}
          />
        )}
        <Spacer />
        {isReady ? <small>{t(`skills.scopes.${scope}`)}</small> : <StatusBadge status={status} />}
      </Row>
      <p className="truncate">{descriptionOf(skill) || t('skills.noDescription')}</p>
    </div>
  )
})
