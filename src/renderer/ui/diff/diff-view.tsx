import type { ReactNode } from 'react'
import { onDemand } from '../../lib/on-demand.tsx'
import type { DiffPaneProps } from './diff-pane.tsx'

const DiffPane = onDemand(() => import('./diff-pane.tsx'))

/** Shows changes of any length: files from the core, or a unified diff, which is inline and headed by `path` if given. */
export function DiffView(props: DiffPaneProps | { patch: string; path?: string }): ReactNode {
  return 'patch' in props ? (
    <DiffPane inline files={[{ path: props.path ?? '', patch: props.patch }]} />
  ) : (
    <DiffPane {...props} />
  )
}
