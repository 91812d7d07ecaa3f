import { marked, type Token } from 'marked'

/** The file with this text under a heading of its own, in place of what an earlier import put there. */
export function withSection(written: string, heading: string, text: string): string {
  const file = written.replaceAll('\r\n', '\n')
  const section = `## ${heading}\n\n${demoted(text)}\n`
  // Lines that were added below it since then stay, as long as the source has not changed.
  if (file.includes(section)) return written
  const headings = headingsIn(file)
  const at = headings.findIndex(({ title }) => title === heading)
  const [own, next] = at < 0 ? [] : headings.slice(at)
  const result = `${file.slice(0, own?.start).trimEnd()}\n\n${section}${next ? `\n${file.slice(next.start)}` : ''}`
  return file === written ? result : result.replaceAll('\n', '\r\n')
}

/** Those of the first two levels. */
function headingsIn(file: string): { title: string; start: number }[] {
  let end = 0
  return marked.lexer(file).flatMap((block) => {
    const start = Math.max(end, file.indexOf(block.raw, end))
    end = start + block.raw.length
    return block.type === 'heading' && block.depth <= 2 ? [{ title: block.text, start }] : []
  })
}

/** Its headings go below the section's own. Comments were never sent to a model, and frontmatter is kept as text. */
function demoted(text: string): string {
  const blocks = marked.lexer(
    text.replace(/^\s*---\n([\w-]+:[^]*?)\n---$/m, (all, fields, at) => (at ? all : `${fields}\n`)),
  )
  const parts = blocks.map((block) => {
    if (block.type === 'heading')
      return `${'#'.repeat(Math.min(block.depth + 2, 6))} ${block.text}${/\n*$/.exec(block.raw)?.[0]}`
    if (block.type === 'html') return block.raw.replace(/<!--[^]*?-->/g, '')
    // Left open, a fence would swallow the sections after it.
    const fence = block.type === 'code' && /^ {0,3}(`{3,}|~{3,})/.exec(block.raw)?.[1]
    const isOpen = fence && !block.raw.trim().slice(fence.length).endsWith(fence)
    return isOpen ? `${block.raw.trimEnd()}\n${fence}` : block.raw
  })
  return parts.join('').trim()
}

/** Each line of a memory file is one fact, so a sentence that an editor wrapped is made one line again. */
export function unwrapped(text: string): string {
  const joined = (block: string): string => block.replace(/(?<=.{60}[^\s.!?|])\n *(?=\p{Ll})(?![\p{L} ]+:)/gu, ' ')
  const isProse = ({ type, raw }: Token): boolean => ['paragraph', 'list'].includes(type) && !/```|~~~/.test(raw)
  let [result, end] = ['', 0]
  for (const block of marked.lexer(text)) {
    const start = text.indexOf(block.raw, end)
    if (start < 0) break
    result += text.slice(end, start) + (isProse(block) ? joined(block.raw) : block.raw)
    end = start + block.raw.length
  }
  return result + text.slice(end)
}

/**
 * Adds the lines that a memory file lacks, so that what was pinned or added here stays. Those that an import brought
 * `before` have since been forgotten or changed here: they are only counted.
 */
export function withMemories(
  file: string | undefined,
  text: string,
  before = '',
): { content: string | undefined; forgotten: number } {
  if (!file && !before) return { content: `${text}\n`, forgotten: 0 }
  const plain = (line: string): string => line.replace(/📌\uFE0F?\s*/u, '').trim()
  const linesOf = (whole = ''): Set<string> => new Set(whole.split('\n').map(plain))
  const [known, brought] = [linesOf(file), linesOf(before)]
  const lacking = text.split('\n').filter((line) => plain(line) && !known.has(plain(line)))
  const added = lacking.filter((line) => !brought.has(plain(line)))
  const content = added.length > 0 ? `${file ? `${file.trimEnd()}\n` : ''}${added.join('\n')}\n` : file
  return { content, forgotten: lacking.length - added.length }
}
