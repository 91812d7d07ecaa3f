import type { Style } from './terminal.ts'

export type Line = [style: Style, text: string]

const STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' }

export function diffLines(diff: string): Line[] {
  let inHeader = false
  return diff.split('\n').map((line) => {
    inHeader = line.startsWith('diff --git') || (inHeader && !line.startsWith('@@'))
    return [inHeader ? 'bold' : (STYLES[line.charAt(0)] ?? 'reset'), line.replace(/\r$/, '')]
  })
}
