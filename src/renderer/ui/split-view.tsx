import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import { runCommand, useCommand } from '../lib/commands.ts'
import { createPersisted } from '../lib/persisted.ts'
import { ResizeHandle } from './resize-handle.tsx'
import styles from './split-view.module.css'

const WIDTH = { min: 200, max: 480, initial: 264 }
/** A narrower window cannot hold the list, the work and a third pane. */
const THREE_PANES_PX = 1440

const useListPanes = createPersisted('list-panes', { widths: {} as Record<string, number>, hidden: false })

const useCrowded = create(() => false)

export function showList(): void {
  useListPanes.setState({ hidden: false })
  useCrowded.setState(false)
}

/** Hides the list if a third pane needs its room, until the function that it returns is called. */
export function makeRoom(): () => void {
  useCrowded.setState(window.innerWidth < THREE_PANES_PX)
  return () => useCrowded.setState(false)
}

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
  const isPutAway = useListPanes((panes) => panes.hidden)
  const hidden = useCrowded() || isPutAway
  useCommand('toggleList', () => (hidden ? showList() : useListPanes.setState({ hidden: true })))
  const resize = (to: number): void => useListPanes.setState(({ widths }) => ({ widths: { ...widths, [id]: to } }))

  return (
    <div className={styles.split} data-no-list={hidden || undefined}>
      {hidden ? (
        <HiddenList />
      ) : (
        <aside className={styles.list} style={{ width }}>
          {list}
          <ResizeHandle label={t('shell.resizeList')} side="left" width={width} limits={WIDTH} onResize={resize} />
        </aside>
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
