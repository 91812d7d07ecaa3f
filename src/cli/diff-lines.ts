import type { Style, Terminal } from './terminal.ts'

export type Line = [style: Style, text: string]

const STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' }

export function diffLines(diff: string): Line[] {
  let inHeader = false
  return diff.split('\n').map((line) => {
    inHeader = line.startsWith('diff --git') || (inHeader && !line.startsWith('@@'))
    return [inHeader ? 'bold' : (STYLES[line.charAt(0)] ?? 'reset'), line.replace(/\r$/, '')]
  })
}

/** Writes the lines on stderr. */
export function showLines({ notice }: Terminal, lines: Line[]): void {
  for (const [style, text] of lines) notice(text, style)
}

/** The lines as one text for stdout. */
export function paintLines({ paint }: Terminal, lines: Line[]): string {
  return lines.map((line) => paint(...line)).join('\n')
}
