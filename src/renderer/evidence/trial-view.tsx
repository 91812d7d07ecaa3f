import { Blocks, Hand, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Trial } from '../../shared/contract/evidence.ts'
import { Row } from '../ui/layout.tsx'
import { Markdown } from '../ui/markdown/markdown.tsx'
import { Badge, Banner } from '../ui/status.tsx'
import styles from './evidence.module.css'

/** One answer, with the skills and tools chosen on the way to it. */
export function TrialView({ trial, streaming }: { trial: Omit<Trial, 'usage'>; streaming?: boolean }): ReactNode {
  const { t } = useTranslation()
  const { text, skills, tools, wouldCall } = trial
  return (
    <>
      {skills.length + tools.length > 0 && (
        <Row wrap gap={4}>
          {skills.map((name) => (
            <Badge key={name} tone="accent" icon={Blocks} title={t('evidence.trial.skill')}>
              {name}
            </Badge>
          ))}
          {tools.map((name) => (
            <Badge key={name} icon={Wrench} title={t('evidence.trial.tool')}>
              {name}
            </Badge>
          ))}
        </Row>
      )}
      {text && <Markdown text={text} streaming={streaming} />}
      {wouldCall && (
        <Banner icon={Hand} className={styles.wouldCall}>
          {t('evidence.trial.wouldCall', { name: wouldCall.name })}
          <pre>{readable(wouldCall.arguments)}</pre>
        </Banner>
      )}
      {!text && !wouldCall && !streaming && <p className="muted">{t('evidence.trial.noAnswer')}</p>}
    </>
  )
}

/** An argument a line. A call that gets as far as a tool has a JSON object for its arguments, or none. */
function readable(json: string): string {
  return Object.entries<unknown>(JSON.parse(json.trim() || '{}'))
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}`)
    .join('\n')
}

/** One of two answers side by side. */
export function Column({
  title,
  aside,
  children,
}: {
  title: string
  aside?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className={styles.column} aria-label={title}>
      <header>
        <h3 className="truncate">{title}</h3>
        {aside}
      </header>
      <div tabIndex={0}>{children}</div>
    </section>
  )
}
