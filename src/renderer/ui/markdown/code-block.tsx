import { lazy, memo, type ReactNode, Suspense, useDeferredValue } from 'react'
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
  // Colours change no size, so they can wait until the code is on the screen.
  const colours = useDeferredValue(language, '')
  return (
    <div className={styles.code}>
      <div className={styles.codeBar}>
        <span className="truncate">{language}</span>
        <CopyButton text={code} />
      </div>
      <pre tabIndex={0} style={{ containIntrinsicHeight: `${code.split('\n').length}lh` }}>
        <code>
          <Suspense fallback={code}>{colours ? <Highlighted code={code} language={colours} /> : code}</Suspense>
        </code>
      </pre>
    </div>
  )
})
