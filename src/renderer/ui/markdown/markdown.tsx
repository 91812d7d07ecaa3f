import clsx from 'clsx'
import { memo, type ReactNode, useEffect, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import remend from 'remend'
import { Button } from '../button.tsx'
import { splitBlocks } from './blocks.ts'
import { Diagram } from './diagram.tsx'
import { Footnote, FootnoteLabels } from './footnotes.tsx'
import styles from './markdown.module.css'
import { parseBlock } from './parse.ts'
import { draw, Fenced } from './tokens.tsx'

const PAGE_CHARS = 100_000
/** A longer text is drawn over several frames, since laying it out cannot be interrupted. */
const FRAME_CHARS = 4000

interface MarkdownProps {
  text: string
  /** Closes the emphasis and links that the text has only begun. */
  streaming?: boolean
  /** A file's lines are wrapped by its author, and are joined again. A reply's line breaks are meant. */
  isFile?: boolean
  className?: string
}

/** Untrusted Markdown: HTML shows as text, only `LocalFiles` are loaded, and only they and web pages are linked to. */
export const Markdown = memo(function Markdown({ text, streaming, isFile, className }: MarkdownProps): ReactNode {
  const { t } = useTranslation()
  const [pages, setPages] = useState(1)
  const [drawn, setDrawn] = useState(FRAME_CHARS)
  const isBehind = drawn < Math.min(text.length, pages * PAGE_CHARS)
  useEffect(() => {
    if (!isBehind) return
    const frame = requestAnimationFrame(() => setDrawn(drawn + FRAME_CHARS))
    return () => cancelAnimationFrame(frame)
  }, [isBehind, drawn])
  const shown = text.slice(0, drawn)
  const blocks = useMemo(() => splitBlocks(shown), [shown])
  const left = text.length - pages * PAGE_CHARS
  const labels = blocks.flatMap((block) => (block.kind === 'footnote' ? [block.label] : [])).join('\n')
  return (
    <div className={clsx(styles.markdown, isFile && styles.joinsLines, className)}>
      <FootnoteLabels value={labels}>
        {blocks.map((block, index) => {
          if (block.kind === 'code') return <Fenced key={index} code={block.code} language={block.language} />
          if (block.kind === 'plain')
            return (
              <p key={index} data-plain>
                {block.text}
              </p>
            )
          if (block.kind === 'diagram') return <Diagram key={index} source={block.source} />
          if (block.kind === 'footnote')
            return (
              <Footnote key={index} label={block.label}>
                <Prose source={block.source} />
              </Footnote>
            )
          const isGrowing = streaming && index === blocks.length - 1
          return <Prose key={index} source={isGrowing ? remend(block.source, { katex: false }) : block.source} />
        })}
      </FootnoteLabels>
      {left > 0 && (
        <Button small onClick={() => setPages(pages + 1)}>
          {t('shell.showMore', { count: left })}
        </Button>
      )}
    </div>
  )
})

const Prose = memo(function Prose({ source }: { source: string }): ReactNode {
  return draw(parseBlock(source))
})
