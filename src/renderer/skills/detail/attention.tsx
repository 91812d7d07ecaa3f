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

/** Problems that have banners of their own. */
const WITH_A_BUTTON = ['shadowed', 'uncommitted', 'untrusted']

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
  const byRemedy = Map.groupBy(
    problems
      .filter(({ code }) => !WITH_A_BUTTON.includes(code))
      .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error')),
    ({ remedy }) => say(remedy),
  )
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
      {[...byRemedy].map(([remedy, group]) => (
        <Banner key={remedy} tone={group.some(({ severity }) => severity === 'error') ? 'danger' : 'warning'}>
          {group.map((problem, index) => (
            <div key={index}>
              {say(problem)}{' '}
              <code className={styles.small}>
                {problem.file.startsWith(path) ? problem.file.slice(path.length + 1) : problem.file}
                {problem.line && `:${problem.line}`}
              </code>
            </div>
          ))}
          <div className={styles.small}>{remedy}</div>
        </Banner>
      ))}
    </>
  )
}
