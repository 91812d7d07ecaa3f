import { ShieldQuestionMark } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useSay } from '../../lib/language.ts'
import { go } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { Banner } from '../../ui/status.tsx'
import { openTrust } from '../dialogs/trust-dialog.tsx'
import styles from '../skills.module.css'
import type { SkillProps } from './skill-view.tsx'

/** Whatever keeps a skill from working, each with its next step. */
export function Attention({ skill, skillRef }: SkillProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { status, shadowedBy, trusted, problems, path } = skill
  const button = (label: string, onClick: () => unknown): ReactNode => (
    <Button small onClick={onClick}>
      {label}
    </Button>
  )
  const toPending = (): void => go('agent', { agentId: skillRef.agentId, tab: 'waiting' })
  return (
    <>
      {shadowedBy && (
        <Banner action={button(t('skills.showOther'), () => go('skills', { path: shadowedBy }))}>
          {t('skills.shadowed', { path: shadowedBy })}
        </Banner>
      )}
      {status === 'unavailable' && (
        <Banner tone="warning" action={button(t('skills.showPending'), toPending)}>
          {t('skills.unavailable')}
        </Banner>
      )}
      {trusted === false && (
        <Banner
          tone="warning"
          icon={ShieldQuestionMark}
          action={button(t('skills.trust.review'), () => attempt(() => openTrust(skillRef)))}
        >
          {t('skills.trust.needed')}
        </Banner>
      )}
      {problems
        .filter(({ code }) => code !== 'untrusted')
        .map((problem, index) => (
          <Banner key={index} tone={problem.severity === 'error' ? 'danger' : 'warning'}>
            {say(problem)}
            <div className={styles.small}>
              <code>
                {problem.file.startsWith(path) ? problem.file.slice(path.length + 1) : problem.file}
                {problem.line && `:${problem.line}`}
              </code>
              {' · '}
              {say(problem.remedy)}
            </div>
          </Banner>
        ))}
    </>
  )
}
