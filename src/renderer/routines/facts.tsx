import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ProposedRoutine } from '../../shared/contract/routines.ts'
import { visibleLines } from '../../shared/hidden-characters.ts'
import { factsOf } from '../../shared/routine-text.ts'
import styles from './routines.module.css'

/** When a routine runs, where, and what it may do. It has two columns where there is room. */
export function Facts({ routine }: { routine: Pick<ProposedRoutine, 'plan' | 'next'> }): ReactNode {
  const { t, i18n } = useTranslation()
  return (
    <div className={styles.facts}>
      <dl>
        {factsOf(t, i18n.language, routine).map(({ label, lines }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{visibleLines(lines.join('\n'))}</dd>
          </div>
        ))}
      </dl>
    </div>
  )
}
