import { marked } from 'marked'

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

/** Adds the lines that a memory file lacks, so that what was pinned or added here stays. */
export function withMemories(file: string | undefined, text: string): string {
  if (!file) return `${text}\n`
  const plain = (line: string): string => line.replace(/📌\uFE0F?\s*/u, '').trim()
  const known = new Set(file.split('\n').map(plain))
  const added = text.split('\n').filter((line) => plain(line) && !known.has(plain(line)))
  return added.length > 0 ? `${file.trimEnd()}\n${added.join('\n')}\n` : file
}
