import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Phrase } from '../../shared/i18n/phrase.ts'
import { useSay } from '../lib/language.ts'
import type { Tone } from '../ui/status.tsx'
import styles from './question.module.css'

interface QuestionHeadProps {
  id: string
  icon: LucideIcon
  tone?: Tone
  of: { title: Phrase; askedBy?: string }
}

/** The top of every card that waits for an answer. */
export function QuestionHead({ id, icon: Icon, tone = 'accent', of }: QuestionHeadProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  return (
    <div className={styles.head} data-tone={tone}>
      <Icon size={16} aria-hidden />
      <h2 id={id}>
        <span role="alert">{say(of.title)}</span>
      </h2>
      {of.askedBy && <small className="muted">{t('planning.subagent.askedBy', { title: of.askedBy })}</small>}
    </div>
  )
}
