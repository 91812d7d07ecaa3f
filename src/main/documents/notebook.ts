import { stripVTControlCharacters } from 'node:util'
import { decodeText } from '../text/decode.ts'
import { htmlToMarkdown } from './html.ts'

type Lines = string | string[]

interface Output {
  text?: Lines
  traceback?: string[]
  ename?: string
  evalue?: string
  data?: Record<string, Lines>
}

interface Cell {
  cell_type?: string
  source?: Lines
  outputs?: Output[]
  attachments?: object
}

const joined = (lines: Lines | undefined): string => [lines ?? []].flat().join('').trimEnd()

/** Cells and their outputs. One that cannot be parsed is given as it is, so that it can be mended. */
export function notebookText(bytes: Uint8Array): string {
  const json = decodeText(bytes, 'It')
  let text: string
  try {
    text = (JSON.parse(json) as { cells: Cell[] }).cells.map(cellText).join('\n\n')
    text = `[A notebook, shown by cells. The file itself is JSON.]\n\n${text}`
  } catch {
    text = json
  }
  return text.replaceAll(/;base64,[A-Za-z\d+/=]{100,}/g, ';base64,[not read]')
}

function cellText({ cell_type, source, outputs = [], attachments = {} }: Cell, index: number): string {
  return [
    `[Cell ${index + 1}: ${cell_type}]\n${joined(source)}`,
    ...Object.keys(attachments).map((name) => `[Picture, not read: ${name}]`),
    ...outputs.map((output) => `[Output]\n${stripVTControlCharacters(outputText(output))}`),
  ].join('\n')
}

function outputText({ text, traceback, ename, evalue, data = {} }: Output): string {
  if (traceback?.length) return traceback.join('\n')
  if (ename) return `${ename}: ${evalue}`
  if (text) return joined(text)
  const html = data['text/html'] && htmlToMarkdown({ html: joined(data['text/html']) })
  const said = joined(data['text/markdown'] ?? data['text/latex']) || html || joined(data['text/plain'])
  const unread = Object.keys(data).filter((type) => !said || !type.startsWith('text/'))
  return [said, ...unread.map((type) => `[${type}, not read]`)].filter(Boolean).join('\n')
}
