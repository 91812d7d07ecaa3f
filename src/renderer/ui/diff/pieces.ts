import { diffArrays } from 'diff'
import type { Line } from './lines.ts'

/** A stretch of one line. A `hidden` piece names characters that would not show. */
export interface Piece {
  text: string
  changed: boolean
  hidden?: boolean
}

const MAX_MARKED_LENGTH = 5000
const MAX_WORD_EDITS = 200
/** With less than this in common, two lines are different lines, and marks would only be noise. */
const MIN_SHARED = 0.3

/** Words, except that each Chinese or Japanese character stands alone. */
const WORD = /\p{RGI_Emoji}|[[\p{L}\p{N}\p{M}_]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+|[ \t]+|[^]/gv
/** An emoji is matched first, so that the joiners and selectors that belong to it are left alone. */
const HIDDEN = /\p{RGI_Emoji}|([[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]--[\t \u3000]]+)/gv
const TAGS = { first: 0xe0020, last: 0xe007e, offset: 0xe0000 }

const endOf = (text: string): string => (text.endsWith('\r\n') ? '\r\n' : text.endsWith('\n') ? '\n' : '')
const bodyOf = (text: string): string => text.slice(0, text.length - endOf(text).length)
const wordsOf = (text: string): string[] => bodyOf(text).match(WORD) ?? []

export function piecesOf(line: Line): Piece[] {
  const pieces = markWords(line).flatMap(revealHidden)
  const end = endOf(line.text)
  // A line end is worth showing only where it is all that changed.
  const onlyEndChanged = line.partner !== undefined && bodyOf(line.partner) === bodyOf(line.text)
  if (onlyEndChanged && end) pieces.push({ text: end === '\n' ? 'LF' : 'CRLF', changed: true, hidden: true })
  return pieces
}

function markWords({ kind, text, partner }: Line): Piece[] {
  const body = bodyOf(text)
  const whole = [{ text: body, changed: false }]
  if (partner === undefined || text.length + partner.length > MAX_MARKED_LENGTH) return whole
  const [before, after] = kind === 'removed' ? [text, partner] : [partner, text]
  const pieces = (diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_WORD_EDITS }) ?? [])
    .filter((run) => (kind === 'removed' ? !run.added : !run.removed))
    .map((run) => ({ text: run.value.join(''), changed: run.added || run.removed }))
  const shared = pieces.reduce((sum, piece) => sum + (piece.changed ? 0 : piece.text.trim().length), 0)
  if (shared === 0 || shared < MIN_SHARED * Math.min(body.length, bodyOf(partner).length)) return whole
  // A space between two changed words belongs to the change.
  return pieces.map((piece, index) =>
    piece.text === ' ' && pieces[index - 1]?.changed && pieces[index + 1]?.changed
      ? { ...piece, changed: true }
      : piece,
  )
}

function revealHidden({ text, changed }: Piece): Piece[] {
  const pieces: Piece[] = []
  let shown = 0
  for (const { 1: hidden, index } of text.matchAll(HIDDEN)) {
    if (!hidden) continue
    if (index > shown) pieces.push({ text: text.slice(shown, index), changed })
    pieces.push({ text: Array.from(hidden, nameOf).join('').trim(), changed, hidden: true })
    shown = index + hidden.length
  }
  if (shown < text.length) pieces.push({ text: text.slice(shown), changed })
  return pieces
}

/** Tag characters spell out text that a model reads and a person cannot see, so they are shown as that text. */
function nameOf(character: string): string {
  const code = character.codePointAt(0) ?? 0
  if (code >= TAGS.first && code <= TAGS.last) return String.fromCodePoint(code - TAGS.offset)
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')} `
}

/** For a file's name, which can hide its true ending as a line can hide words. */
export function visibleText(text: string): string {
  return revealHidden({ text, changed: false })
    .map((piece) => (piece.hidden ? `‹${piece.text}›` : piece.text))
    .join('')
}
