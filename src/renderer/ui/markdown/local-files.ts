import { createContext, use, useCallback, useSyncExternalStore } from 'react'
import type { PreviewFile } from '../../../shared/contract/previews.ts'

/** The files that a text may show and link to. */
export interface LocalFiles {
  /** Null if there is none, and undefined until that is known. */
  get(path: string): PreviewFile | null | undefined
  /** Looks for these and keeps them fresh, until the function that it returns is called. */
  watch(paths: string[], onChange: () => void): () => void
  urlOf(file: PreviewFile): string
  open(file: PreviewFile): void
}

/** Without it, a path is only text. */
export const LocalFilesContext = createContext<LocalFiles | undefined>(undefined)

export interface FoundFile {
  /** The one of the paths that led to it. */
  given: string
  name: string
  url: string
  open(): void
}

/** The first of these paths that is a file. Null if none is, and undefined until that is known. */
export function useLocalFile(paths: string[]): FoundFile | null | undefined {
  const files = use(LocalFilesContext)
  const key = JSON.stringify(paths)
  const subscribe = useCallback(
    (onChange: () => void) => files?.watch(JSON.parse(key) as string[], onChange) ?? (() => {}),
    [files, key],
  )
  const first = (): string | undefined => paths.find((path) => files && files.get(path) !== null)
  const snapshot = (): PreviewFile | null | undefined => {
    const path = first()
    return path === undefined ? null : files?.get(path)
  }
  const file = useSyncExternalStore(subscribe, snapshot, snapshot)
  if (!file || !files) return file && null
  return { given: first() ?? '', name: file.name, url: files.urlOf(file), open: () => files.open(file) }
}
