import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { lastPartOf } from '../lib/paths.ts'
import { IconButton } from '../ui/button.tsx'
import { Editor } from '../ui/editor.tsx'
import { Diagram } from '../ui/markdown/diagram.tsx'
import { Markdown } from '../ui/markdown/markdown.tsx'
import { ChatFiles } from './chat-files.tsx'
import { ImageView } from './image-view.tsx'
import styles from './preview.module.css'
import { NoPreview, Note, Placeholder, Tools, useContent, type ViewProps } from './view-parts.tsx'

const FRONT_MATTER = /^---\r?\n(\w[^]*?)\r?\n---(?=\r?\n|$)/

export function TextView({ as, ...props }: ViewProps & { as: 'markdown' | 'diagram' | 'source' }): ReactNode {
  const { t } = useTranslation()
  const { name, path } = props.file
  const { data, failure, loading } = useContent(api.previews.text, props)
  if (!data)
    return loading || failure ? <Placeholder failure={failure} /> : <NoPreview>{t('previews.notText')}</NoPreview>
  return (
    <>
      {data.isCut && <Note>{t('previews.cut')}</Note>}
      {as === 'source' ? (
        <Editor label={name} path={name} value={data.text} />
      ) : (
        <div className={styles.prose} tabIndex={0}>
          {as === 'diagram' ? (
            <Diagram source={data.text} />
          ) : (
            <ChatFiles from={path.slice(0, -lastPartOf(path).length)}>
              <Markdown isFile text={data.text.replace(FRONT_MATTER, '```yaml\n$1\n```')} />
            </ChatFiles>
          )}
        </div>
      )}
    </>
  )
}

export function ReadingView(props: ViewProps): ReactNode {
  const { t } = useTranslation()
  const { name } = props.file
  const [page, setPage] = useState(1)
  const { data, failure } = useContent(api.previews.reading, props, page)
  if (!data) return <Placeholder failure={failure} />
  if ('dataUrl' in data) {
    return (
      <>
        {data.pageCount > 1 && <Pager page={Math.min(page, data.pageCount)} count={data.pageCount} onTurn={setPage} />}
        <ImageView name={name} url={data.dataUrl} />
      </>
    )
  }
  return (
    <>
      {data.isCut && <Note>{t('previews.cut')}</Note>}
      <Editor label={name} path="reading.md" value={data.text} />
    </>
  )
}

function Pager({ page, count, onTurn }: { page: number; count: number; onTurn(page: number): void }): ReactNode {
  const { t } = useTranslation()
  return (
    <Tools>
      <IconButton
        small
        repeatable
        icon={ChevronLeft}
        label={t('previews.previousPage')}
        disabled={page === 1}
        onClick={() => onTurn(page - 1)}
      />
      <small className="muted">{`${page} / ${count}`}</small>
      <IconButton
        small
        repeatable
        icon={ChevronRight}
        label={t('previews.nextPage')}
        disabled={page === count}
        onClick={() => onTurn(page + 1)}
      />
    </Tools>
  )
}
