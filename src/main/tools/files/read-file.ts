import { readdirSync, readFileSync, statSync } from 'node:fs'
import { readFile as readLargeFile } from 'node:fs/promises'
import { spellOut } from '../../text/look-alikes.ts'
import { encodingNote, readDocument, readPages, withScannedPages } from '../../documents/read-document.ts'
import { pageHeadsIn } from '../../documents/scanned-pages.ts'
import { MAX_DOCUMENT_BYTES } from '../../documents/too-large.ts'
import { requireRead, type Target, targetOf } from '../permissions/file-access.ts'
import type { ToolContext, ToolResult } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { linesOf, type Range } from './lines.ts'
import { missingFile } from './missing.ts'
import { MAX_EDIT_BYTES, markRead } from './seen.ts'

const MAX_LISTED_NAMES = 200
/** Below this, reading takes less time than a trip to the thread pool. */
const SMALL_FILE_BYTES = 256 * 1024

type Part = Range & { page?: number }

export async function readFile(
  toolbox: Toolbox,
  args: Part & { path: string },
  context: ToolContext,
): Promise<ToolResult> {
  const target = targetOf(toolbox.deps, args.path, context)
  await requireRead(toolbox, target, context)
  const result = { ...(await readTarget(toolbox, target, args, context)), path: target.path }
  // A command would not find the file under the name that the model typed.
  return target.isLookAlike
    ? { ...result, text: `[Its exact name is ${spellOut(target.name)}.]\n${result.text}` }
    : result
}

async function readTarget(
  toolbox: Toolbox,
  { path, name, places }: Target,
  { page, ...range }: Part,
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

  const reading = await readDocument(name, bytes, context.signal)
  if ('image' in reading) return { text: `The image ${name}.`, images: [reading.image] }
  if (page && reading.hasPages) {
    const images = await readPages(name, bytes, [page], context.signal)
    const heads = pageHeadsIn(reading.text)
    const at = heads.findIndex((head) => head.page === page)
    const text = reading.text.slice(heads[at]?.start, heads[at + 1]?.start)
    return { text: `${text}\n[The picture shows page ${page} of ${heads.length}.]`, images }
  }
  const { text, ...shown } = linesOf(reading.text, range, name)
  if (bytes.length <= MAX_EDIT_BYTES)
    await markRead(toolbox.deps.db, context.subagentId ?? context.chatId, { path, bytes }, shown)
  const part = encodingNote(reading) + text
  return reading.hasPages ? withScannedPages(part, { name, bytes }, context.signal) : { text: part }
}

function listingOf(folder: string): string {
  const names = readdirSync(folder, { withFileTypes: true }).map(
    (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
  )
  const more = names.length > MAX_LISTED_NAMES ? [`[${names.length - MAX_LISTED_NAMES} more]`] : []
  return [...names.slice(0, MAX_LISTED_NAMES), ...more].join('\n') || '(nothing)'
}
