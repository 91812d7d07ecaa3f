import { findLookAlikes, nearestLine, replaceLookAlikes } from './look-alike-edit.ts'

const BOM = '\uFEFF'

/** A file's text, and either its whole new content or a replacement in it. */
export type Rewrite = { before: string } & Change
export type Change = { content: string } | Replacement

export function rewrite({ before, ...change }: Rewrite): string {
  return ('content' in change ? inStyleOf(before, change.content) : replaceText(before, change)).toWellFormed()
}

function lineEndOf(text: string): string {
  if (!text.includes('\r')) return '\n'
  const all = text.split('\n').length - 1
  const crlf = text.split('\r\n').length - 1
  return crlf * 2 > all ? '\r\n' : '\n'
}

function withLineEnd(text: string, lineEnd: string): string {
  const plain = text.replaceAll('\r\n', '\n')
  return lineEnd === '\n' ? plain : plain.replaceAll('\n', lineEnd)
}

/** New content for a file, with the BOM and line ends that the file has. */
function inStyleOf(before: string, content: string): string {
  const body = before.includes('\n') ? withLineEnd(content, lineEndOf(before)) : content
  return before.startsWith(BOM) && !body.startsWith(BOM) ? BOM + body : body
}

export interface Replacement {
  old_text: string
  new_text: string
  replace_all?: boolean
}

/**
 * Matches whatever the line ends are, and leaves every byte outside the matches as it was.
 * Look-alike characters count as equal only if there is no exact match.
 */
export function replaceText(text: string, { old_text, new_text, replace_all }: Replacement): string {
  const wanted = withLineEnd(old_text, '\n')
  const [head = '', ...tails] = withLineEnd(text, '\n').split(wanted)
  const lookAlikes = tails.length ? [] : findLookAlikes(text, wanted)
  const count = tails.length || lookAlikes.length
  if (count > 1 && !replace_all) {
    throw new Error(`old_text occurs ${count} times. Add nearby lines to single one out, or set replace_all.`)
  }
  if (!tails.length) {
    const change = { older: wanted, newer: withLineEnd(new_text, '\n'), lineEnd: lineEndOf(text) }
    const replaced = count ? replaceLookAlikes(text, lookAlikes, change) : undefined
    if (replaced === undefined) throw new Error(notFound(text, wanted))
    return replaced
  }
  const replacement = withLineEnd(new_text, lineEndOf(text))
  if (!text.includes('\r')) return [head, ...tails].join(replacement)
  let at = 0
  /** The stretch of `text` that the next `length` characters of its LF form come from. */
  const take = ({ length }: string): string => {
    const start = at
    for (let left = length; left > 0; left--) at += text[at] === '\r' && text[at + 1] === '\n' ? 2 : 1
    return text.slice(start, at)
  }
  const kept = [take(head)]
  for (const tail of tails) {
    take(wanted)
    kept.push(take(tail))
  }
  return kept.join(replacement)
}

function notFound(text: string, wanted: string): string {
  const squeezed = (value: string): string => value.replaceAll(/\s+/g, '')
  const problem = squeezed(text).includes(squeezed(wanted))
    ? 'old_text differs from the file in spaces, tabs or line breaks. Copy it exactly.'
    : 'old_text is not in the file. Read the file again and copy the text exactly.'
  return [problem, nearestLine(text, wanted)].filter(Boolean).join(' ')
}
