import { existsSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { decodeText } from '../../main/text/decode.ts'
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from '../../shared/contract/chats.ts'
import { codeOf, fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { INTERRUPTED, onStopSignal } from '../interrupt.ts'
import { followJobs } from './jobs.ts'
import { allowedBy, type ChatOptions, discardIfUnused, openChat } from './open-chat.ts'
import { takeTurn } from './take-turn.ts'

export async function run(invocation: Invocation<ChatOptions & { attach?: string[] }>): Promise<void> {
  const { app, args, options, terminal } = invocation
  const { chats } = app.api
  const { typed, paths } = promptAndFiles(args, options.attach ?? [])
  const text =
    typed === '-'
      ? decodeText(await buffer(process.stdin), 'stdin')
          .replaceAll('\r\n', '\n')
          .trimEnd()
      : typed
  // Everything that can be refused is, before a chat is made for it.
  allowedBy(options)
  if (!text.trim()) throw fail('invalid', 'conversation.errors.emptyMessage')
  const surplus = paths[MAX_ATTACHMENTS]
  if (surplus) throw fail('invalid', 'chat.composer.tooManyFiles', { name: surplus, most: MAX_ATTACHMENTS })
  const files = await Promise.all(paths.map(readAttachment))

  const { id: chatId } = await openChat(invocation)
  const attachments = await Promise.all(files.map((file) => chats.attach({ chatId, ...file })))
  // The first signal stops the turn, which keeps what there is of it; a second one ends the program.
  onStopSignal(() => void chats.stop({ chatId }).catch(() => process.exit(INTERRUPTED)))
  const attachmentIds = attachments.map(({ id }) => id)
  const stopFollowingJobs = followJobs(invocation, chatId)
  const { ending, messages } = await takeTurn(invocation, { chatId, text, attachmentIds, staysOpen: false })
  stopFollowingJobs()
  const jobs = messages.some(({ role }) => role === 'tool') ? await app.api.tools.jobs({ chatId }) : []
  if (jobs.some(({ failure }) => !failure)) terminal.notice(terminal.t('jobs.endsWithRun'), 'yellow')
  await discardIfUnused(invocation, chatId)
  if (ending.reason !== 'done') process.exitCode = ending.reason === 'stopped' ? INTERRUPTED : 1
}

/** `--attach` takes every word after it, so a prompt that follows the files arrives as the last of them. */
function promptAndFiles(args: string[], attached: string[]): { typed: string; paths: string[] } {
  const last = attached.at(-1) ?? ''
  const endsWithPrompt = args.length === 0 && attached.length > 1 && !existsSync(last)
  return endsWithPrompt ? { typed: last, paths: attached.slice(0, -1) } : { typed: args.join(' '), paths: attached }
}

async function readAttachment(path: string): Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }> {
  const name = basename(path)
  try {
    if ((await stat(path)).size > MAX_ATTACHMENT_BYTES) {
      throw fail('invalid', 'conversation.errors.attachmentTooLarge', {
        name,
        megabytes: MAX_ATTACHMENT_BYTES / 2 ** 20,
      })
    }
    return { name, bytes: await readFile(path) }
  } catch (error) {
    const isMissing = ['ENOENT', 'EISDIR'].includes(codeOf(error) ?? '')
    throw isMissing ? fail('not-found', 'common.errors.noSuchFile', { path }) : error
  }
}
