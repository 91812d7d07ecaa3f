import type { KeyboardEvent, PointerEvent, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { runCommand, useCommand } from '../lib/commands.ts'
import styles from './split-view.module.css'

const WIDTH = { min: 200, max: 480, initial: 264, step: 16 }

const useListPanes = create<{ widths: Record<string, number>; hidden: boolean }>()(
  persist((): { widths: Record<string, number>; hidden: boolean } => ({ widths: {}, hidden: false }), {
    name: 'list-panes',
  }),
)

export const showList = (): void => void useListPanes.setState({ hidden: false })

interface SplitViewProps {
  /** The name under which the list's width is remembered. */
  id: string
  initialWidth?: number
  list: ReactNode
  children: ReactNode
}

/** A screen's two panes: a resizable list, and the work beside it. Both are flex columns. */
export function SplitView({ id, initialWidth = WIDTH.initial, list, children }: SplitViewProps): ReactNode {
  const { t } = useTranslation()
  const width = useListPanes(({ widths }) => widths[id] ?? initialWidth)
  const hidden = useListPanes((panes) => panes.hidden)
  useCommand('toggleList', () => useListPanes.setState({ hidden: !hidden }))

  function resize(to: number): void {
    const clamped = Math.round(Math.min(WIDTH.max, Math.max(WIDTH.min, to)))
    useListPanes.setState(({ widths }) => ({ widths: { ...widths, [id]: clamped } }))
  }
  function drag({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    const left = currentTarget.parentElement?.getBoundingClientRect().left ?? 0
    if (currentTarget.hasPointerCapture(pointerId)) resize(clientX - left)
  }
  function nudge({ key }: KeyboardEvent): void {
    if (key === 'ArrowLeft') resize(width - WIDTH.step)
    if (key === 'ArrowRight') resize(width + WIDTH.step)
  }

  return (
    <div className={styles.split}>
      {hidden ? (
        <HiddenList />
      ) : (
        <>
          <aside className={styles.list} style={{ width }}>
            {list}
          </aside>
          <div
            className={styles.handle}
            role="separator"
            tabIndex={0}
            aria-label={t('shell.resizeList')}
            aria-orientation="vertical"
            aria-valuenow={width}
            aria-valuemin={WIDTH.min}
            aria-valuemax={WIDTH.max}
            onPointerDown={(event) => {
              event.preventDefault()
              event.currentTarget.setPointerCapture(event.pointerId)
            }}
            onPointerMove={drag}
            onKeyDown={nudge}
          />
        </>
      )}
      <main className={styles.work}>{children}</main>
    </div>
  )
}

/** The search box is in the list, so Search brings the list back. */
function HiddenList(): ReactNode {
  useCommand('find', () => {
    showList()
    setTimeout(runCommand, 0, 'find')
  })
  return null
}
