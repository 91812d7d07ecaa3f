import { decodeHTMLStrict } from 'entities/decode'
import { ImageOff } from 'lucide-react'
import { createContext, Fragment, type ReactNode, use, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { placeOfLink } from '../../../shared/message-links.ts'
import { openMessage } from '../../lib/open-message.ts'
import { type Mention, mentionsIn, pathsInAddress, pathsInCode } from './file-paths.ts'
import { type FoundFile, LocalFilesContext, useLocalFile } from './local-files.ts'
import styles from './markdown.module.css'

/** Inside a link, a path or an image must not make another. */
const InLink = createContext(false)

/** A link has no `href` to a file or a message, so that no click, drag or menu can do more than show it. */
function AppLink({ to, children }: { to: Pick<FoundFile, 'name' | 'open'>; children: ReactNode }): ReactNode {
  return (
    <a
      role="link"
      tabIndex={0}
      className={styles.fileLink}
      title={to.name}
      onClick={to.open}
      onKeyDown={({ key }) => key === 'Enter' && to.open()}
    >
      {children}
    </a>
  )
}

export function Link({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const { t } = useTranslation()
  const address = decodeHTMLStrict(href)
  const paths = pathsInAddress(address)
  const file = useLocalFile(paths)
  const hasFiles = !!use(LocalFilesContext)
  const label = <InLink value>{children}</InLink>
  if (/^https?:\/\//i.test(address)) {
    return (
      <a href={address} title={address} target="_blank" rel="noreferrer">
        {label}
      </a>
    )
  }
  const place = placeOfLink(address)
  if (place) return <AppLink to={{ name: t('recall.link'), open: () => openMessage(place) }}>{label}</AppLink>
  if (file) return <AppLink to={file}>{label}</AppLink>
  if (file === undefined || !hasFiles || paths.length === 0) return label
  return (
    <span className={styles.deadLink} title={t('previews.errors.notShown', { path: address })}>
      {label}
    </span>
  )
}

/** Only a chat's own files are loaded: any other address would tell its host whatever the model put in it. */
export function Picture({ href, text }: { href: string; text: string }): ReactNode {
  const { t } = useTranslation()
  const file = useLocalFile(pathsInAddress(decodeHTMLStrict(href)))
  const isInLink = use(InLink)
  const [brokenUrl, setBrokenUrl] = useState<string>()
  if (file === undefined) return null
  if (file && file.url !== brokenUrl) {
    const image = (
      <img
        className={styles.picture}
        src={file.url}
        alt={text || file.name}
        decoding="async"
        draggable={false}
        onError={() => setBrokenUrl(file.url)}
      />
    )
    return isInLink ? image : <AppLink to={file}>{image}</AppLink>
  }
  const label = (
    <>
      <ImageOff size={14} aria-hidden /> {text || file?.name || t('shell.remoteImage', { address: href.slice(0, 200) })}
    </>
  )
  return isInLink ? label : <Link href={href}>{label}</Link>
}

export function CodeSpan({ code }: { code: string }): ReactNode {
  const file = useLocalFile(use(InLink) ? [] : pathsInCode(code))
  return file ? (
    <AppLink to={file}>
      <code>{code}</code>
    </AppLink>
  ) : (
    <code>{code}</code>
  )
}

/** Plain text, in which the name of a file that exists is a link. */
export function Words({ text }: { text: string }): ReactNode {
  const mentions = use(LocalFilesContext) && !use(InLink) ? mentionsIn(text) : []
  const endOf = (mention?: Mention): number => (mention ? mention.index + (mention.paths[0]?.length ?? 0) : 0)
  return (
    <>
      {mentions.map((mention, at) => (
        <Fragment key={at}>
          {text.slice(endOf(mentions[at - 1]), mention.index)}
          <Mentioned paths={mention.paths} />
        </Fragment>
      ))}
      {text.slice(endOf(mentions.at(-1)))}
    </>
  )
}

function Mentioned({ paths }: { paths: string[] }): ReactNode {
  const file = useLocalFile(paths)
  const [word = ''] = paths
  if (!file) return word
  return (
    <>
      {word.slice(0, -file.given.length)}
      <AppLink to={file}>{file.given}</AppLink>
    </>
  )
}
