import { toJsxRuntime } from 'hast-util-to-jsx-runtime'
import { common, createLowlight } from 'lowlight'
import { memo, type ReactNode } from 'react'
import { Fragment, jsx, jsxs } from 'react/jsx-runtime'

const lowlight = createLowlight(common)

const PIECE_CHARS = { least: 1500, most: 4000 }

interface Code {
  code: string
  language: string
}

/** Highlights long code piece by piece, so that a growing block redoes only its end. */
export default function Highlighted({ code, language }: Code): ReactNode {
  if (!lowlight.registered(language)) return code
  return piecesOf(code).map((piece, index) => <Piece key={index} code={piece} language={language} />)
}

const Piece = memo(function Piece({ code, language }: Code): ReactNode {
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs })
})

/** Cuts at blank lines where it can, since strings and comments seldom span one. */
function piecesOf(code: string): string[] {
  const pieces: string[] = []
  for (let start = 0; start < code.length; ) {
    const ahead = code.slice(start, start + PIECE_CHARS.most)
    const blankLine = ahead.indexOf('\n\n', PIECE_CHARS.least) + 1
    const lastLine = ahead.length === PIECE_CHARS.most ? ahead.lastIndexOf('\n') + 1 : 0
    const piece = ahead.slice(0, blankLine || lastLine || ahead.length)
    pieces.push(piece)
    start += piece.length
  }
  return pieces
}
