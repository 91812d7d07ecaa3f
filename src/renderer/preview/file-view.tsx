import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { fileUrl, MAX_PREVIEW_BYTES } from '../../shared/previews.ts'
import { sizeText } from '../../shared/quantities.ts'
import { Segmented } from '../ui/inputs.tsx'
import { DocumentView, PageView } from './embedded-views.tsx'
import { type View, viewsOf } from './formats.ts'
import { ImageView } from './image-view.tsx'
import styles from './preview.module.css'
import { TableView } from './table-view.tsx'
import { ReadingView, TextView } from './text-views.tsx'
import { NoPreview, ToolsContext, type ViewProps } from './view-parts.tsx'

export function FileView(props: ViewProps): ReactNode {
  const { t } = useTranslation()
  const { file } = props
  const views = viewsOf(file.path)
  const [view, setView] = useState(views[0] ?? 'source')
  const [tools, setTools] = useState<HTMLElement | null>(null)
  const isTooLarge = file.size > MAX_PREVIEW_BYTES && !['source', 'markdown', 'table'].includes(view)
  const limit = { name: file.name, megabytes: MAX_PREVIEW_BYTES / 2 ** 20 }
  const options = views.map((value, index) => ({
    value,
    label: t(index === 0 ? 'previews.title' : `previews.views.${value as 'source' | 'reading' | 'table'}`),
  }))
  return (
    <>
      <div className={styles.bar}>
        {views.length > 1 && <Segmented label={t('previews.view')} value={view} onChange={setView} options={options} />}
        <small className="muted truncate">{sizeText(file.size)}</small>
        <div ref={setTools} className={styles.tools} />
      </div>
      <ToolsContext value={tools}>
        {isTooLarge ? <NoPreview>{t('previews.errors.tooLarge', limit)}</NoPreview> : contentOf(view, props)}
      </ToolsContext>
    </>
  )
}

function contentOf(view: View, props: ViewProps): ReactNode {
  switch (view) {
    case 'image':
      return <ImageView name={props.file.name} url={fileUrl(props.chatId, props.file)} />
    case 'page':
      return <PageView {...props} />
    case 'table':
      return <TableView {...props} />
    case 'reading':
      return <ReadingView {...props} />
    case 'markdown':
    case 'diagram':
    case 'source':
      return <TextView {...props} as={view} />
    default:
      return <DocumentView {...props} kind={view} />
  }
}
