import { RotateCw, ShieldCheck, ZoomIn, ZoomOut } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { messageOf } from '../../shared/errors.ts'
import {
  callViewer,
  type DocumentKind,
  fileUrl,
  PREVIEW_PARTITION,
  type Showing,
  VIEWER_URL,
} from '../../shared/previews.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Badge, Loading } from '../ui/status.tsx'
import styles from './preview.module.css'
import { runScripts, usePreviewed } from './state.ts'
import { usePoll } from './use-poll.ts'
import { NoPreview, Note, Placeholder, Tools, type ViewProps } from './view-parts.tsx'

/** What is used of Electron's `<webview>`. */
interface Webview extends HTMLElement {
  executeJavaScript(code: string): Promise<unknown>
  reloadIgnoringCache(): void
}

interface EmbeddedProps {
  url: string
  label: string
  className?: string
  onReady(view: Webview): void
  onCrash(): void
}

/** A page in a process and a session of its own, so that it can neither reach the window nor hold it up. */
function Embedded({ url, label, className, onReady, onCrash }: EmbeddedProps): ReactNode {
  const [view, setView] = useState<HTMLElement | null>(null)
  const ready = useEffectEvent(() => onReady(view as Webview))
  const crash = useEffectEvent(onCrash)
  useEffect(() => {
    const listening = new AbortController()
    view?.addEventListener('dom-ready', () => ready(), listening)
    view?.addEventListener('render-process-gone', () => crash(), listening)
    return () => listening.abort()
  }, [view])
  return <webview ref={setView} className={className} src={url} partition={PREVIEW_PARTITION} title={label} />
}

export function PageView(props: ViewProps): ReactNode {
  const runsScripts = usePreviewed((all) => !!all[props.chatId]?.runsScripts)
  return <Page key={String(runsScripts)} {...props} runsScripts={runsScripts} />
}

function Page({ chatId, file: { path, name }, runsScripts }: ViewProps & { runsScripts: boolean }): ReactNode {
  const { t } = useTranslation()
  const { data: url, failure } = useQuery(api.desktop.pageUrl, { chatId, path, runsScripts })
  const [view, setView] = useState<Webview>()
  const [starts, setStarts] = useState(0)
  const [hasCrashed, setCrashed] = useState(false)
  const [hasHeldScripts, setHeldScripts] = useState(false)

  /** In a new process, which also ends a page that hangs. */
  function restart(): void {
    setView(undefined)
    setCrashed(false)
    setStarts((count) => count + 1)
  }
  usePoll(async () => {
    const status = url && (await api.desktop.pageStatus({ url }).catch(() => undefined))
    if (!status) return
    setHeldScripts(status.hasHeldScripts)
    if (!status.hasChanged) return
    if (view?.isConnected) view.reloadIgnoringCache()
    else restart()
  })

  if (!url) return <Placeholder failure={failure} />
  return (
    <>
      <Tools>
        <Badge icon={ShieldCheck} title={t(runsScripts ? 'previews.runningHint' : 'previews.isolatedHint')}>
          {t(runsScripts ? 'previews.running' : 'previews.isolated')}
        </Badge>
        <IconButton small icon={RotateCw} label={t('previews.reload')} onClick={restart} />
      </Tools>
      {hasHeldScripts && (
        <Note
          action={
            <Button small onClick={() => runScripts(chatId)}>
              {t('previews.runScripts')}
            </Button>
          }
        >
          {t('previews.scriptsOff')}
        </Note>
      )}
      {hasCrashed ? (
        <NoPreview>{t('previews.crashed')}</NoPreview>
      ) : (
        <Embedded
          key={starts}
          className={styles.page}
          url={url}
          label={name}
          onReady={setView}
          onCrash={() => setCrashed(true)}
        />
      )}
    </>
  )
}

export function DocumentView({ chatId, file, kind }: ViewProps & { kind: DocumentKind }): ReactNode {
  const { t } = useTranslation()
  const url = fileUrl(chatId, file)
  const label = file.name
  const [view, setView] = useState<Webview>()
  const [shown, setShown] = useState<Showing>()
  const [crashedUrl, setCrashedUrl] = useState<string>()
  useEffect(() => {
    if (!view) return
    let wanted = true
    void callViewer(view, 'show', { kind, url, label })
      .catch((error: unknown) => ({ problem: messageOf(error) }))
      .then((showing) => wanted && setShown(showing))
    return () => void (wanted = false)
  }, [view, kind, url, label])

  function crash(): void {
    setView(undefined)
    setCrashedUrl(url)
  }
  const zoom = (direction: 'in' | 'out'): void => void (view && callViewer(view, 'zoom', direction))

  if (crashedUrl === url) return <NoPreview>{t('previews.crashed')}</NoPreview>
  const isShown = shown && !shown.problem
  return (
    <div className={styles.document} aria-busy={!shown}>
      <Tools>
        <IconButton small repeatable icon={ZoomOut} label={t('previews.zoomOut')} onClick={() => zoom('out')} />
        <IconButton small repeatable icon={ZoomIn} label={t('previews.zoomIn')} onClick={() => zoom('in')} />
      </Tools>
      {shown?.isUncalculated && <Note>{t('previews.uncalculated')}</Note>}
      <Embedded url={VIEWER_URL} label={label} onReady={setView} onCrash={crash} />
      {!isShown && (
        <div className={styles.cover}>
          {shown ? <NoPreview>{t('previews.badDocument', { cause: shown.problem })}</NoPreview> : <Loading />}
        </div>
      )}
    </div>
  )
}
