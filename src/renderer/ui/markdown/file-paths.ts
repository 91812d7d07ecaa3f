import { tryOr } from '../../../shared/errors.ts'
import { MAX_PATH_CHARS } from '../../../shared/previews.ts'

/** Two letters or more, so that a Windows drive is not taken for one. */
const SCHEME = /^[a-z][a-z\d+.-]+:(?!\d+(?::\d+)?$)/i
/** ChatGPT's models write `sandbox:` before a path. */
const FILE_SCHEME = /^(?:file:(?:\/\/(?:localhost)?)?|sandbox:)(?:\/(?=[a-z]:))?/i
const PLACE_IN_FILE = /(?::\d+(?:[:-]\d+)?|[#?].*)$/
const HAS_ENDING = /\.[a-z\d]{1,10}$/i
const WORD = /[\p{L}\p{M}\p{N}_~./\\:-]+/gu
/** Chinese has no spaces, so a name may begin at any of the characters before its ending. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u
const NAME_IN_WORD = /^.*[^.]\.[a-z][a-z\d]{0,9}(?![a-z\d/\\])/i
const MAX_WORD_CHARS = 300
const MAX_STARTS = 24

/** What a link's or an image's address may stand for on disk, most literal first. None if it is not a path. */
export function pathsInAddress(address: string): string[] {
  const path = address.replace(FILE_SCHEME, '')
  if (!path || path.length > MAX_PATH_CHARS || SCHEME.test(path) || /^(#|\/\/)/.test(path)) return []
  const spellings = [path, path.replace(PLACE_IN_FILE, '')]
  return [...new Set(spellings.flatMap((spelling) => [spelling, unescaped(spelling)]))]
}

function unescaped(path: string): string {
  return tryOr(() => decodeURIComponent(path), path)
}

export function pathsInCode(code: string): string[] {
  return pathsInAddress(code).filter((path) => HAS_ENDING.test(path) || /[/\\]/.test(path))
}

export interface Mention {
  /** Where the longest of `paths` starts in the text. They all end at the same place. */
  index: number
  paths: string[]
}

/** The words of a text that may be files' names. */
export function mentionsIn(text: string): Mention[] {
  if (!/\.[a-z]/i.test(text)) return []
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    if (word.length > MAX_WORD_CHARS) return []
    // Each name ends where Chinese resumes after an ending.
    let at = index
    return word.split(/(?<=\.[A-Za-z\d]{1,10})(?=\P{ASCII})/u).flatMap((part): Mention[] => {
      const start = at
      at += part.length
      const name = NAME_IN_WORD.exec(part)?.[0]
      if (!name) return []
      const starts = [...name.matchAll(/./gu)].flatMap(({ 0: char, index: offset }) =>
        UNSPACED.test(char) || (char === ':' && offset !== 1) ? [offset + char.length] : [],
      )
      const paths = [0, ...starts.slice(-MAX_STARTS)].map((offset) => name.slice(offset))
      return [{ index: start, paths: paths.filter((path) => path.lastIndexOf('.') > 0 || path === name) }]
    })
  })
}
