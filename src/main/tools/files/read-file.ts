import { isUtf8 } from 'node:buffer'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { readFile as readLargeFile } from 'node:fs/promises'
import { decodeText } from '../../text/decode.ts'
import { spellOut } from '../../text/look-alikes.ts'
import { isDocument, MAX_DOCUMENT_BYTES, readDocument } from '../../documents/read-document.ts'
import { requireRead, type Target, targetOf } from '../permissions/file-access.ts'
import type { ToolContext, ToolResult } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { missingFile } from './missing.ts'
import { MAX_EDIT_BYTES, markRead } from './seen.ts'

const MAX_READ_LINES = 2000
const MAX_READ_BYTES = 50_000
const MAX_LISTED_NAMES = 200
/** Below this, reading takes less time than a trip to the thread pool. */
const SMALL_FILE_BYTES = 256 * 1024
const NEWLINE = 10

interface Range {
  offset?: number
  limit?: number
}

interface Lines {
  text: string
  first: number
  last: number
  isEnd: boolean
}

export async function readFile(
  toolbox: Toolbox,
  args: Range & { path: string },
  context: ToolContext,
): Promise<ToolResult> {
  const target = targetOf(toolbox.deps, args.path, context)
  await requireRead(toolbox, target, context)
  const result = await readTarget(toolbox, target, args, context)
  // A command would not find the file under the name that the model typed.
  return target.isLookAlike
    ? { ...result, text: `[Its exact name is ${spellOut(target.name)}.]\n${result.text}` }
    : result
}

async function readTarget(
  toolbox: Toolbox,
  { path, name, places }: Target,
  range: Range,
  context: ToolContext,
): Promise<ToolResult> {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw missingFile(path, places.cwd)
  if (stats.isDirectory()) return { text: `${name} is a folder. It holds:\n${listingOf(path)}` }
  if (!stats.isFile()) throw new Error(`${name} is not an ordinary file.`)
  if (stats.size > MAX_DOCUMENT_BYTES) {
    throw new Error(`${name} is too large to read (${stats.size} bytes). Use the shell to take a part of it.`)
  }
  const bytes = stats.size <= SMALL_FILE_BYTES ? readFileSync(path) : await readLargeFile(path)

  if (isDocument(path)) {
    const document = await readDocument(name, bytes, context.signal)
    if ('image' in document) return { text: `The image ${name}.`, images: [document.image] }
    return { text: linesOf(Buffer.from(document.text), range, name).text }
  }
  if (bytes.includes(0) || !isUtf8(bytes)) {
    throw new Error(`${name} is a binary file, or text that is not UTF-8 (${stats.size} bytes), so it cannot be shown.`)
  }
  const { text, ...shown } = linesOf(bytes, range, name)
  if (bytes.length <= MAX_EDIT_BYTES) await markRead(toolbox.deps.db, context.chatId, { path, bytes }, shown)
  return { text }
}

function listingOf(folder: string): string {
  const names = readdirSync(folder, { withFileTypes: true }).map(
    (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
  )
  const more = names.length > MAX_LISTED_NAMES ? [`[${names.length - MAX_LISTED_NAMES} more]`] : []
  return [...names.slice(0, MAX_LISTED_NAMES), ...more].join('\n') || '(nothing)'
}

/** Works on bytes, so that only the lines asked for are ever decoded. */
function linesOf(bytes: Buffer, { offset, limit = MAX_READ_LINES }: Range, name: string): Lines {
  if (!bytes.length) return { text: '(empty file)', first: 1, last: 0, isEnd: true }
  const endOfLine = (start: number): number => bytes.indexOf(NEWLINE, start) + 1 || bytes.length
  const first = offset || 1
  let start = 0
  let line = 1
  for (; line < first && start < bytes.length; line++) start = endOfLine(start)
  if (start === bytes.length) throw new Error(`${name} has only ${line - 1} lines.`)

  let end = start
  const stop = first + Math.min(limit, MAX_READ_LINES)
  for (; line < stop && end < bytes.length && endOfLine(end) - start <= MAX_READ_BYTES; line++) end = endOfLine(end)
  if (end === start) {
    const head = new TextDecoder().decode(bytes.subarray(start, start + MAX_READ_BYTES), { stream: true })
    const text = `${head}\n[Line ${first} is cut: it has ${endOfLine(start) - start} bytes. The next is at offset ${first + 1}.]`
    return { text, first, last: first, isEnd: endOfLine(start) === bytes.length }
  }
  const text = decodeText(bytes.subarray(start, end), name).replaceAll('\r\n', '\n')
  const isEnd = end === bytes.length
  const more = isEnd ? '' : `[Lines ${first}-${line - 1}. There is more from offset ${line}.]`
  return { text: text + more, first, last: line - 1, isEnd }
}
