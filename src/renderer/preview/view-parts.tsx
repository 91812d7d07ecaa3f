import { EyeOff } from 'lucide-react'
import { createContext, type ReactNode, use } from 'react'
import { createPortal } from 'react-dom'
import { useTranslation } from 'react-i18next'
import type { PreviewFile } from '../../shared/contract/previews.ts'
import type { Failure } from '../../shared/errors.ts'
import { useSay } from '../lib/language.ts'
import { type Query, useQuery } from '../lib/use-query.ts'
import { Banner, EmptyState, Loading } from '../ui/status.tsx'
import styles from './preview.module.css'

export interface ViewProps {
  chatId: string
  file: PreviewFile
}

export const ToolsContext = createContext<HTMLElement | null>(null)

/** Puts a view's own buttons in the pane's bar. */
export function Tools({ children }: { children: ReactNode }): ReactNode {
  const bar = use(ToolsContext)
  return bar && createPortal(children, bar)
}

/** Asks again for each version of the file, and keeps the last answer meanwhile. */
export function useContent<Value>(
  method: (input: { chatId: string; path: string }) => Promise<Value>,
  { chatId, file: { path, version } }: ViewProps,
  page?: number,
): Query<Value> {
  const input = { chatId, path, version, page }
  return useQuery(method, input)
}

export function NoPreview({ children }: { children: ReactNode }): ReactNode {
  const { t } = useTranslation()
  return (
    <EmptyState icon={EyeOff} title={t('previews.none')}>
      {children}
    </EmptyState>
  )
}

/** Stands in for content that has not come. */
export function Placeholder({ failure }: { failure: Failure | undefined }): ReactNode {
  const say = useSay()
  return failure ? <NoPreview>{say(failure)}</NoPreview> : <Loading />
}

export function Note({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <Banner className={styles.note} action={action}>
      {children}
    </Banner>
  )
}
