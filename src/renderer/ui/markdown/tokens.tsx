import { decodeHTMLStrict } from 'entities/decode'
import type { MarkedToken, Token, Tokens } from 'marked'
import { Fragment, lazy, memo, type ReactNode, Suspense } from 'react'
import { isDiagram, languageOf, MATHS_FENCE } from './blocks.ts'
import { CodeBlock } from './code-block.tsx'
import { Diagram } from './diagram.tsx'
import { FootnoteMark } from './footnotes.tsx'
import { CodeSpan, Link, Picture, Words } from './links.tsx'
import styles from './markdown.module.css'
import type { FootnoteMarkToken, MathsToken } from './parse.ts'

const Formula = lazy(() => import('./formula.tsx'))

type AnyToken = MarkedToken | MathsToken | FootnoteMarkToken

/** Chinese can break after any character, so a column would shrink to one. A cell keeps up to this many on a line. */
const CELL_CHARS = 8

/** Turns tokens into elements. Nothing in the text can become a tag or an attribute. */
export function draw(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{drawOne(token as AnyToken)}</Fragment>)
}

function drawOne(token: AnyToken): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p dir="auto">{draw(token.tokens)}</p>
    case 'heading': {
      const Heading = `h${token.depth}` as 'h1'
      return <Heading>{draw(token.tokens)}</Heading>
    }
    case 'blockquote':
    case 'strong':
    case 'em':
      return <token.type>{draw(token.tokens)}</token.type>
    case 'del':
      // A lone tilde usually means "about" or a range.
      return token.raw.startsWith('~~') ? <del>{draw(token.tokens)}</del> : <>~{draw(token.tokens)}~</>
    case 'list': {
      const items = token.items.map((item, index) => <Item key={index} item={item} />)
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>
    }
    case 'table':
      return <Table table={token} />
    case 'code':
      if (isDiagram(token)) return <Diagram source={token.text} />
      return <Fenced code={token.text} language={languageOf(token)} />
    case 'codespan':
      return <CodeSpan code={token.text} />
    case 'footnoteMark':
      return <FootnoteMark label={token.label} raw={token.raw} />
    case 'maths':
      return <Maths tex={token.text} display={false} />
    case 'link':
      return <Link href={token.href}>{draw(token.tokens)}</Link>
    case 'image':
      return <Picture href={token.href} text={token.text} />
    case 'checkbox':
      return <span className={styles.checkbox}>{token.checked ? '☑' : '☐'}</span>
    case 'br':
    case 'hr':
      return <token.type />
    case 'html':
      // The only way to break a line in a table's cell.
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />
      return token.block ? <p>{token.text.trimEnd()}</p> : token.text
    case 'text':
      return token.tokens ? draw(token.tokens) : <Words text={decodeHTMLStrict(token.raw)} />
    case 'escape':
      return token.text
    default:
      return null
  }
}

// A growing list or table draws only its last item again.
const Item = memo(
  function Item({ item }: { item: Tokens.ListItem }): ReactNode {
    return <li className={item.task ? styles.task : undefined}>{draw(item.tokens)}</li>
  },
  ({ item: before }, { item }) => before.raw === item.raw && before.loose === item.loose,
)

const Cells = memo(
  function Cells({ cells }: { cells: Tokens.TableCell[] }): ReactNode {
    return (
      <tr>
        {cells.map(({ header, align, text, tokens }, index) => {
          const Cell = header ? 'th' : 'td'
          const wide = Math.min(
            CELL_CHARS,
            text.match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu)?.length ?? 0,
          )
          return (
            <Cell key={index} style={{ textAlign: align ?? undefined, minWidth: wide ? `${wide}em` : undefined }}>
              {draw(tokens)}
            </Cell>
          )
        })}
      </tr>
    )
  },
  ({ cells: before }, { cells }) =>
    before.length === cells.length &&
    cells.every(({ text, align }, index) => text === before[index]?.text && align === before[index].align),
)

function Table({ table: { header, rows } }: { table: Tokens.Table }): ReactNode {
  return (
    <div className={styles.table} tabIndex={0}>
      <table>
        <thead>
          <Cells cells={header} />
        </thead>
        <tbody>
          {rows.map((cells, index) => (
            <Cells key={index} cells={cells} />
          ))}
        </tbody>
      </table>
    </div>
  )
}

export function Fenced({ code, language }: { code: string; language: string }): ReactNode {
  return language === MATHS_FENCE ? (
    <div>
      <Maths tex={code} display />
    </div>
  ) : (
    <CodeBlock code={code} language={language} />
  )
}

function Maths({ tex, display }: { tex: string; display: boolean }): ReactNode {
  return (
    <Suspense fallback={<code>{tex}</code>}>
      <Formula tex={tex} display={display} />
    </Suspense>
  )
}
