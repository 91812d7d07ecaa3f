import clsx from 'clsx'
import { type ReactNode, useMemo, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { shallow } from 'zustand/shallow'
import { visibleText } from '../../../shared/hidden-characters.ts'
import { createPersisted } from '../../lib/persisted.ts'
import { Segmented, Select } from '../inputs.tsx'
import { Row as Toolbar, Spacer } from '../layout.tsx'
import styles from './diff.module.css'
import { DiffRow } from './diff-row.tsx'
import type { Line } from './lines.ts'
import { compareFile, type DiffFile, type Row, rowsOf } from './rows.ts'

const LAYOUTS = ['unified', 'split'] as const
/** A short diff is drawn whole, so that all of it can be selected and read aloud. */
const DRAWN_WHOLE_ROWS = 200

const useLayout = createPersisted<{ layout: (typeof LAYOUTS)[number] }>('diff-layout', { layout: 'unified' })

export interface DiffPaneProps {
  files: readonly DiffFile[]
  /** For a diff in a flow of other things: only as tall as it needs, with no toolbar. Otherwise it fills its flex parent. */
  inline?: boolean
  /** Goes in the toolbar. */
  children?: ReactNode
}

export default function DiffPane({ files, inline, children }: DiffPaneProps): ReactNode {
  const { t } = useTranslation()
  const layout = useLayout((chosen) => (inline ? 'unified' : chosen.layout))
  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useRef<VirtualizerHandle>(null)
  const [revealed, setRevealed] = useState<ReadonlySet<Line>>(new Set())
  const stableFiles = useStable(files)
  const compared = useMemo(() => stableFiles.map(compareFile), [stableFiles])
  const rows = useMemo(
    () =>
      compared.flatMap((file): Row[] => {
        const body = rowsOf(file, layout === 'split', revealed)
        return file.path ? [{ kind: 'file', file }, ...body] : body
      }),
    [compared, layout, revealed],
  )

  function jumpTo(path: string): void {
    const index = rows.findIndex((row) => row.kind === 'file' && row.file.path === path)
    if (virtualizer.current) virtualizer.current.scrollToIndex(index)
    else scroller.current?.children[index]?.scrollIntoView({ block: 'start' })
  }
  function reveal(lines: Line[]): void {
    // The button that has the focus is about to go.
    scroller.current?.focus({ preventScroll: true })
    setRevealed(revealed.union(new Set(lines)))
  }

  return (
    <div className={clsx(styles.diff, inline && styles.inline)}>
      {!inline && (
        <Toolbar>
          {files.length > 1 ? (
            <Select
              className={styles.jump}
              label={t('agent.diff.jump')}
              value=""
              onChange={jumpTo}
              options={[
                { value: '', label: t('agent.diff.files', { count: files.length }) },
                ...files.map(({ path }) => ({ value: path, label: visibleText(path) })),
              ]}
            />
          ) : (
            <span className="muted">{t('agent.diff.files', { count: files.length })}</span>
          )}
          {children}
          <Spacer />
          <Segmented
            label={t('agent.diff.layout')}
            value={layout}
            onChange={(chosen) => useLayout.setState({ layout: chosen })}
            options={LAYOUTS.map((value) => ({ value, label: t(`agent.diff.${value}`) }))}
          />
        </Toolbar>
      )}
      <div ref={scroller} className={styles.rows} role="group" tabIndex={0} aria-label={t('agent.diff.label')}>
        {rows.length <= DRAWN_WHOLE_ROWS ? (
          rows.map((row, index) => <DiffRow key={index} row={row} reveal={reveal} />)
        ) : (
          <Virtualizer ref={virtualizer} data={rows} itemSize={21}>
            {(row, index) => <DiffRow key={index} row={row} reveal={reveal} />}
          </Virtualizer>
        )}
      </div>
    </div>
  )
}

/** The same array for as long as the content is the same, so that a new render does not fold what was opened. */
function useStable(files: readonly DiffFile[]): readonly DiffFile[] {
  const [stable, setStable] = useState(files)
  const isSame = (file: DiffFile, index: number): boolean => shallow(file, stable[index])
  if (files.length === stable.length && files.every(isSame)) return stable
  setStable(files)
  return files
}
