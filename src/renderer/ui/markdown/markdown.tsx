import clsx from 'clsx'
import { ImageOff } from 'lucide-react'
import { type ComponentProps, lazy, memo, type ReactNode, Suspense, useDeferredValue, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import ReactMarkdown, { type Components, type Options } from 'react-markdown'
import cjkFriendly from 'remark-cjk-friendly/parseOnly'
import gfm from 'remark-gfm'
import maths from 'remark-math'
import remend from 'remend'
import { Button } from '../button.tsx'
import { splitBlocks } from './blocks.ts'
import { CodeBlock } from './code-block.tsx'
import styles from './markdown.module.css'

const Formula = lazy(() => import('./formula.tsx'))

const PAGE_CHARS = 100_000
/** Up to here a text is drawn at once, so that lists can measure it. The rest is drawn in slices. */
const FIRST_PAINT_CHARS = 4000

const PLUGINS: Options['remarkPlugins'] = [
  [gfm, { singleTilde: false }],
  cjkFriendly,
  [maths, { singleDollarTextMath: false }],
]

interface MarkdownProps {
  text: string
  /** Closes the emphasis and links that the text has only begun. */
  streaming?: boolean
  className?: string
}

/** Untrusted Markdown: HTML shows as text, no image is loaded, and only web links are links. */
export const Markdown = memo(function Markdown({ text, streaming, className }: MarkdownProps): ReactNode {
  const { t } = useTranslation()
  const [pages, setPages] = useState(1)
  const shown = useDeferredValue(text.slice(0, pages * PAGE_CHARS), text.slice(0, FIRST_PAINT_CHARS))
  const blocks = useMemo(() => splitBlocks(shown), [shown])
  const left = text.length - pages * PAGE_CHARS
  return (
    <div className={clsx(styles.markdown, className)}>
      {blocks.map((block, index) => {
        if (block.kind === 'code') return <CodeBlock key={index} code={block.code} language={block.language} />
        if (block.kind === 'plain') return <p key={index}>{block.text}</p>
        const isGrowing = streaming && index === blocks.length - 1
        return <Prose key={index} source={isGrowing ? remend(block.source, { katex: false }) : block.source} />
      })}
      {left > 0 && (
        <Button small onClick={() => setPages(pages + 1)}>
          {t('shell.showMore', { count: left })}
        </Button>
      )}
    </div>
  )
})

const Prose = memo(function Prose({ source }: { source: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {source}
    </ReactMarkdown>
  )
})

function Link({ href, children }: ComponentProps<'a'>): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

/** Loading an image would tell its host whatever the model put in the address. */
function UnloadedImage({ src, alt }: ComponentProps<'img'>): ReactNode {
  const { t } = useTranslation()
  return (
    <Link href={src}>
      <ImageOff size={14} aria-hidden /> {alt || t('shell.remoteImage', { address: src })}
    </Link>
  )
}

function Maths({ tex, display }: { tex: string; display: boolean }): ReactNode {
  return (
    <Suspense fallback={<code>{tex}</code>}>
      <Formula tex={tex} display={display} />
    </Suspense>
  )
}

const COMPONENTS: Components = {
  a: Link,
  img: UnloadedImage,
  input: ({ checked }) => <span aria-hidden>{checked ? '☑' : '☐'}</span>,
  table: ({ children }) => (
    <div className={styles.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  code: ({ className, children }) =>
    className?.includes('math-inline') && typeof children === 'string' ? (
      <Maths tex={children} display={false} />
    ) : (
      <code>{children}</code>
    ),
  pre({ children }) {
    const { className = '', children: code = '' } = (children as { props: { className?: string; children?: string } })
      .props
    if (className.includes('math-display')) return <Maths tex={code} display />
    return <CodeBlock code={code.replace(/\n$/, '')} language={className.replace('language-', '')} />
  },
}
