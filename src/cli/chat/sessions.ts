import type { SearchHit } from '../../shared/contract/chats.ts'
import type { Invocation } from '../action.ts'
import { type Terminal, timeText } from '../terminal.ts'

export async function list({ app, terminal, options }: Invocation<{ limit: number }>): Promise<void> {
  const { chats } = await app.api.chats.list({ limit: options.limit })
  const { paint } = terminal
  const width = chats.reduce((widest, { id }) => Math.max(widest, id.length), 0)
  terminal.result(chats, () =>
    chats
      .map(
        ({ id, updatedAt, title }) =>
          `${paint('cyan', id.padEnd(width))}  ${paint('dim', timeText(updatedAt))}  ${paint('reset', title)}`,
      )
      .join('\n'),
  )
  if (chats.length === 0) terminal.notice(terminal.t('conversation.cli.noChats'))
}

export async function search({ app, terminal, args, options }: Invocation<{ limit?: number }>): Promise<void> {
  const hits = await app.api.chats.search({ query: args.join(' '), limit: options.limit })
  printHits(terminal, hits, hits)
}

/** With `--json`, prints `json`. */
export function printHits(terminal: Terminal, hits: SearchHit[], json: unknown): void {
  const { paint } = terminal
  terminal.result(json, () =>
    hits
      .map(({ chatId, title, createdAt, excerpt: { before, match, after } }) => {
        const heading = `${paint('cyan', chatId)}  ${paint('dim', `${timeText(createdAt)}  ${title}`)}`
        return `${heading}\n  ${paint('reset', before)}${paint(['bold', 'yellow'], match)}${paint('reset', after)}`
      })
      .join('\n'),
  )
  if (hits.length === 0) terminal.notice(terminal.t('common.noMatches'))
}

export async function exportChat({ app, terminal, args: [chatId = ''], options }: Invocation): Promise<void> {
  const { text } = await app.api.chats.export({ chatId, format: options.json ? 'json' : 'markdown' })
  // A file gets the text exactly as it is stored.
  process.stdout.write(process.stdout.isTTY ? terminal.paint('reset', text) : text)
}

export async function setPrivate({
  app,
  terminal,
  args: [id = ''],
  options,
}: Invocation<{ off?: boolean }>): Promise<void> {
  const chat = await app.api.chats.update({ chatId: id, private: !options.off })
  terminal.result({ id, private: chat.private ?? false }, () =>
    terminal.t(options.off ? 'recall.private.off' : 'recall.private.on'),
  )
}

export async function deleteChat({ app, terminal, args: [id = ''] }: Invocation): Promise<void> {
  await app.api.chats.delete({ chatId: id })
  terminal.result({ id, deleted: true }, () => terminal.t('conversation.cli.deleted', { id }))
}

export async function restoreChat({ app, terminal, args: [id = ''] }: Invocation): Promise<void> {
  await app.api.chats.restore({ chatId: id })
  terminal.result({ id, deleted: false }, () => terminal.t('conversation.cli.resumeHint', { id }))
}
