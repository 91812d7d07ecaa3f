import { type ReactNode, useEffect, useMemo } from 'react'
import { fileUrl } from '../../shared/previews.ts'
import { useOpenChat, useView } from '../chat/state/open-chat.ts'
import { api, useEvent } from '../lib/api.ts'
import { useWindowEvent } from '../lib/hooks.ts'
import { type LocalFiles, LocalFilesContext } from '../ui/markdown/local-files.ts'
import { createFileIndex, type FileIndex } from './file-index.ts'
import { openPreview } from './state.ts'

/** Lets the Markdown inside show the open chat's files. Relative paths start at `from`, if it is given. */
export function ChatFiles({ from, children }: { from?: string; children: ReactNode }): ReactNode {
  const { chatId } = useOpenChat()
  const cwd = useView(({ chat }) => chat?.cwd)
  const files = useMemo(
    (): LocalFiles & FileIndex => ({
      ...createFileIndex((paths) => api.previews.find({ chatId, paths, from })),
      urlOf: (file) => fileUrl(chatId, file),
      open: ({ path }) => openPreview(chatId, path),
    }),
    [chatId, from],
  )
  useEvent('chats.message', (event) => event.chatId === chatId && files.refresh())
  useEvent('checkpoints.changed', files.refresh)
  // The user may have changed them in another app.
  useWindowEvent('focus', files.refresh)
  useEffect(() => files.refresh(), [files, cwd])
  return <LocalFilesContext value={files}>{children}</LocalFilesContext>
}
