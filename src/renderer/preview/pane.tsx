import { Download, ExternalLink, FileQuestion, FolderOpen, Maximize2, Minimize2, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { PreviewFile } from '../../shared/contract/previews.ts'
import { visibleText } from '../../shared/hidden-characters.ts'
import { focusComposer } from '../chat/composer/keys.ts'
import { useOpenChat } from '../chat/state/open-chat.ts'
import { api } from '../lib/api.ts'
import { useCommand } from '../lib/commands.ts'
import { isComposing } from '../lib/keyboard.ts'
import { openFile, revealFile } from '../lib/open-file.ts'
import { lastPartOf } from '../lib/paths.ts'
import { createPersisted } from '../lib/persisted.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { ResizeHandle } from '../ui/resize-handle.tsx'
import { makeRoom } from '../ui/split-view.tsx'
import { EmptyState, FailureBanner, Loading } from '../ui/status.tsx'
import { toast } from '../ui/toast.tsx'
import { FileView } from './file-view.tsx'
import styles from './preview.module.css'
import { closePreview, usePreviewed } from './state.ts'
import { usePoll } from './use-poll.ts'

const WIDTH = { min: 340, max: 1600, initial: 560 }
const useWidth = createPersisted('preview-pane', { width: WIDTH.initial })

/** Shows one of the open chat's files beside it, and follows it as it changes. */
export default function PreviewPane({ path }: { path: string }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const previewed = usePreviewed((all) => all[chatId])
  const { width } = useWidth()
  const [isWide, setWide] = useState(false)
  const pane = useRef<HTMLElement>(null)
  const { data, failure, loading, reload } = useQuery(api.previews.find, { chatId, paths: [path] })
  const file = loading ? undefined : data?.[0]
  usePoll(() => loading || reload())
  useEffect(() => {
    // When a chat comes back with its pane, the focus and the list stay where they are.
    if (!previewed?.opener?.isConnected) return
    pane.current?.focus()
    return makeRoom()
  }, [previewed])

  function close(): void {
    const opener = previewed?.opener
    closePreview(chatId)
    // The chat may be hidden until the pane has gone.
    requestAnimationFrame(() => {
      if (opener instanceof HTMLElement && opener.isConnected) opener.focus()
      else focusComposer()
    })
  }
  useCommand('closePreview', close)

  return (
    <aside
      ref={pane}
      className={styles.pane}
      style={{ width }}
      aria-label={t('previews.title')}
      tabIndex={-1}
      data-preview={isWide ? 'wide' : 'beside'}
      onKeyDown={(event) => event.key === 'Escape' && !isComposing(event) && close()}
    >
      {!isWide && (
        <ResizeHandle
          className={styles.handle}
          label={t('previews.resize')}
          side="right"
          width={width}
          limits={WIDTH}
          onResize={(to) => useWidth.setState({ width: to })}
        />
      )}
      <header className={styles.header}>
        <h2 className="truncate" title={path}>
          {visibleText(lastPartOf(path))}
        </h2>
        {file && <FileActions file={file} />}
        <IconButton
          icon={isWide ? Minimize2 : Maximize2}
          label={t(isWide ? 'previews.narrow' : 'previews.widen')}
          onClick={() => setWide(!isWide)}
        />
        <IconButton icon={X} label={t('previews.close')} shortcut="Esc" onClick={close} />
      </header>
      {file && <FileView key={file.path} chatId={chatId} file={file} />}
      {file === null && (
        <EmptyState icon={FileQuestion} title={t('previews.gone')}>
          {t('previews.goneHint')}
        </EmptyState>
      )}
      {file === undefined && (failure ? <FailureBanner failure={failure} /> : <Loading />)}
    </aside>
  )
}

function FileActions({ file: { path } }: { file: PreviewFile }): ReactNode {
  const { t } = useTranslation()
  async function saveCopy(): Promise<void> {
    const copy = await api.desktop.saveCopy({ path })
    if (copy) toast(t('previews.saved', { path: copy }))
  }
  return (
    <>
      <Button small icon={ExternalLink} onClick={() => openFile(path)}>
        {t('common.open')}
      </Button>
      <IconButton icon={FolderOpen} label={t('common.reveal')} onClick={() => revealFile(path)} />
      <IconButton icon={Download} label={t('previews.saveAs')} onClick={() => attempt(saveCopy)} />
    </>
  )
}
