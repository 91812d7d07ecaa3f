import { Marked, type Token } from 'marked'
import { openFenceOf } from '../../shared/open-fence.ts'

const marked = new Marked()
const TAG_START = /<[a-z/!?]/i
/** Code, an escape, an autolink or a link's address, which all stay as they are; or else the start of a tag. */
const KEPT_OR_TAG = /(`{3,}|~{3,})[^]*?(?:\1|$)|(`{1,2})[^]*?\2|\\.|<https?:[^\s<>]*>|\]\(<[^<>\n]*>|<(?=[a-z/!?])/gi

/** Markdown that shows its HTML as text, as the window does, and leaves no block open. Nothing if it cannot be made so. */
export function contained(markdown: string): string | undefined {
  try {
    const text = TAG_START.test(markdown) ? withTagsEscaped(markdown) : markdown
    if (TAG_START.test(text) && hasHtml(marked.lexer(text))) return undefined
    const fence = openFenceOf(text)
    return fence ? `${text}\n${fence}` : text
  } catch (error) {
    // It is nested too deeply to parse.
    if (error instanceof RangeError) return undefined
    throw error
  }
}

function withTagsEscaped(markdown: string): string {
  const escape = (raw: string) => raw.replace(KEPT_OR_TAG, (found) => (found === '<' ? '&lt;' : found))
  const blocks = marked.lexer(markdown)
  return hasHtml(blocks) ? blocks.map((block) => (hasHtml([block]) ? escape(block.raw) : block.raw)).join('') : markdown
}

function hasHtml(tokens: Token[]): boolean {
  let found = false
  void marked.walkTokens(tokens, ({ type }) => void (found ||= type === 'html'))
  return found
}
