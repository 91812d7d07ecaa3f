interface Heading {
  line: number
  /** 1 to 6; 7 for a line that only looks like a heading. */
  level: number
  title: string
  /** Whether Markdown shows it as a heading. Only such a heading ends a section. */
  real: boolean
  /** The code fence, comment and tags that are open at this line. */
  inside: string
}

export interface Section {
  text: string
  /** What surrounds it: the headings above it, and anything that could hide it. */
  setting: string
}

const LOOKALIKE = 7
const MAX_TITLE_LENGTH = 300
const WRAPPERS = /<(\/?)(details|div|span|p|s|del|strike|script|style|template|pre|code|textarea|noscript)\b/gi
// Letters of other scripts that read as Latin ones, and the traditional forms of the default headings.
const [TWINS, PLAIN] = ['аеорсухіѕνοεθ絕須', 'aeopcyxisvoe0绝须']

/** A title as it reads, whatever its case, width, accents, markup or invisible characters. */
function skeleton(title: string): string {
  return title
    .replace(/\s+/g, ' ')
    .slice(0, MAX_TITLE_LENGTH)
    .replace(/&#(x[\da-f]{1,5}|\d{1,6});/gi, (_, code: string) => String.fromCodePoint(Number(`0${code}`)))
    .replace(/<[^<>]*>/g, '')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Default_Ignorable_Code_Point}*_~`\\]/gu, '')
    .replace(/[^\p{ASCII}]/gu, (letter) => PLAIN[TWINS.indexOf(letter)] ?? letter)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/(?<![a-z])l ?[0o](?![a-z\d])/g, 'l0')
    .trim()
}

function isNamed({ title, level }: Heading, wanted: string): boolean {
  const read = skeleton(title)
  // A bold rule such as "Never guess" is not the section "Never"; a bold "L0: …" is the section "L0".
  if (level === LOOKALIKE) return read === wanted || (/\d$/.test(wanted) && read.startsWith(`${wanted} `))
  const spaced = (text: string): string =>
    ` ${text
      .replace(/\p{Script=Han}/gu, ' $& ')
      .replace(/ +/g, ' ')
      .trim()} `
  return spaced(read).includes(spaced(wanted))
}

function headingAt(line: string, next: string | undefined): Pick<Heading, 'level' | 'title' | 'real'> | undefined {
  const plain = line.replace(/\p{Default_Ignorable_Code_Point}/gu, '').normalize('NFKC')
  const [, prefix = '', marks, title = ''] = /^([\s>*+\\\d.-]*)(#{1,6})(?!#)(.*)$/s.exec(plain) ?? []
  if (marks) {
    const real = /^ {0,3}(#{1,6}(\s|$)|#{2,6}[^#])/.test(line)
    return { level: real || /^\s/.test(title) || !prefix ? marks.length : LOOKALIKE, title, real }
  }
  if (/^ {0,3}[^\s>*+-]/.test(line) && /^ {0,3}(=+|-+)\s*$/.test(next ?? '')) {
    return { level: next?.includes('=') ? 1 : 2, title: plain, real: true }
  }
  const tag = /<h([1-6])\b/i.exec(plain)?.[1]
  if (tag) return { level: Number(tag), title: plain, real: false }
  return /^\s*([-+]|\*\s|$)/.test(plain) ? undefined : { level: LOOKALIKE, title: plain, real: false }
}

function headingsOf(lines: string[]): Heading[] {
  const headings: Heading[] = []
  let fence = ''
  let inComment = false
  const open = new Map<string, number>()
  for (const [at, line] of lines.entries()) {
    const found = headingAt(line, lines[at + 1])
    const hidden = fence || (inComment ? '<!--' : '')
    if (found) {
      const tags = [...open].filter(([, depth]) => depth > 0).map(([name]) => name)
      headings.push({ ...found, line: at, real: found.real && !hidden, inside: [hidden, ...tags.sort()].join(' ') })
    }
    const [, marks, rest] = /^ {0,3}(`{3,}|~{3,})(.*)$/s.exec(line) ?? []
    if (marks && !inComment) {
      if (!fence) fence = marks.startsWith('`') && rest?.includes('`') ? '' : marks
      else if (marks.startsWith(fence) && !rest?.trim()) fence = ''
    } else if (!fence) {
      for (const [mark] of line.matchAll(/<!--|-->/g)) inComment = mark === '<!--'
      for (const [, closing, name = ''] of line.matchAll(WRAPPERS)) {
        open.set(name.toLowerCase(), Math.max(0, (open.get(name.toLowerCase()) ?? 0) + (closing ? -1 : 1)))
      }
    }
  }
  return headings
}

/** The lines of a text, whatever ends them, without the BOM and trailing spaces. */
export function plainLines(text: string): string[] {
  // A model reads each of these as the end of a line, so a heading could hide behind any of them.
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/)
  return lines.map((line) => line.trimEnd())
}

/** Every part of a Markdown text that a reader could take for the section `name`, hidden ones included. */
export function sectionsNamed(text: string, name: string): Section[] {
  const lines = plainLines(text)
  const wanted = skeleton(name)
  const sections: Section[] = []
  const above: Heading[] = []
  let open: { heading: Heading; setting: string } | undefined
  const close = (end: number): void => {
    if (open)
      sections.push({ text: lines.slice(open.heading.line, end).filter(Boolean).join('\n'), setting: open.setting })
    open = undefined
  }
  for (const heading of headingsOf(lines)) {
    if (heading.real) {
      if (open && heading.level <= open.heading.level) close(heading.line)
      while ((above.at(-1)?.level ?? 0) >= heading.level) above.pop()
    }
    if (!open && isNamed(heading, wanted)) {
      open = {
        heading,
        setting: [...above.map(({ title }) => title.slice(0, MAX_TITLE_LENGTH)), heading.inside].join('\n'),
      }
    }
    if (heading.real) above.push(heading)
  }
  close(lines.length)
  return sections
}
