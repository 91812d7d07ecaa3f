import { lazy, memo, type ReactNode, Suspense } from 'react'
import { CopyButton } from '../button.tsx'
import styles from './markdown.module.css'

const Highlighted = lazy(() => import('./highlighted.tsx'))

export const CodeBlock = memo(function CodeBlock({
  code,
  language = '',
}: {
  code: string
  language?: string
}): ReactNode {
  return (
    <div className={styles.code}>
      <div className={styles.codeBar}>
        <span className="truncate">{language}</span>
        <CopyButton text={code} />
      </div>
      <pre tabIndex={0}>
        <code>
          <Suspense fallback={code}>{language ? <Highlighted code={code} language={language} /> : code}</Suspense>
        </code>
      </pre>
    </div>
  )
})
