import type { ReactNode } from 'react'
import type { ToolCard } from '../../../shared/contract/tools.ts'
import styles from './form.module.css'

/** What the user answered, as it stays in the transcript. */
export function Answers({ answers }: ToolCard & { kind: 'answers' }): ReactNode {
  return (
    <dl className={styles.answers}>
      {answers.map(({ question, answer }, at) => (
        <div key={at}>
          <dt>{question}</dt>
          <dd>{answer || '—'}</dd>
        </div>
      ))}
    </dl>
  )
}
