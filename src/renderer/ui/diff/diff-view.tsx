import { lazy, type ReactNode, Suspense } from 'react'
import type { DiffFile } from './rows.ts'

const DiffPane = lazy(() => import('./diff-pane.tsx'))

export type { DiffFile }

export interface DiffViewProps {
  files: readonly DiffFile[]
  /** For a diff in a flow of other things: only as tall as it needs, in one column, with no toolbar. */
  inline?: boolean
}

/** Shows changes to any number of files of any length. Unless `inline`, it fills its flex parent. */
export function DiffView(props: DiffViewProps): ReactNode {
  return (
    <Suspense>
      <DiffPane {...props} />
    </Suspense>
  )
}

/** A unified diff, inline. With a `path` it has a heading. */
export function PatchView({ patch, path = '' }: { patch: string; path?: string }): ReactNode {
  return <DiffView inline files={[{ path, patch }]} />
}
