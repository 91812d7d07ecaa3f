import { CodeXml, Maximize2 } from 'lucide-react'
import { memo, type ReactNode, useEffect, useState, useSyncExternalStore } from 'react'
import { useTranslation } from 'react-i18next'
import { type Outcome, outcomeOf } from '../../../shared/errors.ts'
import { api } from '../../lib/api.ts'
import { useSay } from '../../lib/language.ts'
import { CopyButton, IconButton } from '../button.tsx'
import { Spinner } from '../status.tsx'
import { DIAGRAM_FENCE } from './blocks.ts'
import { CodeBlock } from './code-block.tsx'
import styles from './markdown.module.css'

const DARK = '(prefers-color-scheme: dark)'
const KEPT_DRAWINGS = 50

/** A reply that scrolls back into view has its height at once. */
const drawings = new Map<string, Outcome<string>>()

function onThemeChange(listener: () => void): () => void {
  const query = matchMedia(DARK)
  query.addEventListener('change', listener)
  return () => query.removeEventListener('change', listener)
}

function useDrawing(source: string): Outcome<string> | undefined {
  const dark = useSyncExternalStore(onThemeChange, () => matchMedia(DARK).matches)
  const key = `${dark} ${source}`
  const [latest, setLatest] = useState(() => drawings.get(key))
  useEffect(() => {
    let wanted = true
    async function draw(): Promise<void> {
      const drawing = drawings.get(key) ?? (await outcomeOf(() => api.desktop.drawDiagram({ source, dark })))
      if (drawing.ok || drawing.failure.kind === 'invalid') drawings.set(key, drawing)
      if (drawings.size > KEPT_DRAWINGS) drawings.delete(drawings.keys().next().value ?? key)
      if (wanted) setLatest(drawing)
    }
    void draw()
    return () => void (wanted = false)
  }, [key, source, dark])
  return latest
}

/** Shown as an image, in which nothing can run or load. */
export const Diagram = memo(function Diagram({ source }: { source: string }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const drawing = useDrawing(source)
  const [showsSource, setShowsSource] = useState(false)
  const [isFullSize, setFullSize] = useState(false)
  if (drawing && !drawing.ok) {
    return (
      <div>
        <CodeBlock code={source} language={DIAGRAM_FENCE} />
        <small className={styles.problem}>{say(drawing.failure)}</small>
      </div>
    )
  }
  return (
    <div className={styles.code}>
      <div className={styles.codeBar}>
        <span className={styles.barTitle}>
          {t('previews.diagram')} {!drawing && <Spinner size={11} />}
        </span>
        <IconButton
          small
          icon={Maximize2}
          label={t('previews.actualSize')}
          aria-pressed={isFullSize}
          onClick={() => setFullSize(!isFullSize)}
        />
        <IconButton
          small
          icon={CodeXml}
          label={t('previews.views.source')}
          aria-pressed={showsSource}
          onClick={() => setShowsSource(!showsSource)}
        />
        <CopyButton text={source} />
      </div>
      {drawing && !showsSource ? (
        <div className={styles.diagram} data-full-size={isFullSize || undefined} tabIndex={isFullSize ? 0 : undefined}>
          <img src={`data:image/svg+xml,${encodeURIComponent(drawing.value)}`} alt={t('previews.diagram')} />
        </div>
      ) : (
        <pre tabIndex={0}>{source}</pre>
      )}
    </div>
  )
})
