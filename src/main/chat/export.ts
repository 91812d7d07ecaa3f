import type { TFunction } from 'i18next'
import { joinContinued } from '../../shared/continued-replies.ts'
import type { Message } from '../../shared/contract/chats.ts'
import { attachmentsOf, shown } from '../storage/stored-message.ts'
import { ownersTranslator } from '../text/in-owners-language.ts'
import { contained } from './contained-markdown.ts'
import type { Hub } from './hub.ts'

/** Raised only if a key of the JSON changes its meaning or goes. */
const EXPORT_FORMAT = 1

export async function exportChat(
  hub: Hub,
  chatId: string,
  format: 'markdown' | 'json',
): Promise<{ fileName: string; text: string }> {
  const { deps, store } = hub
  const { id, title, agentId, cwd, createdAt, updatedAt, totals } = store.chats.get(chatId)
  const messages = store.messages
    .permanent(id)
    .map(({ message, parentId, inView }) => ({ ...shown(message), parentId, inView }))
  const name =
    title
      .replace(/[<>:"/\\|?*\p{Cc}…]/gu, ' ')
      .replace(/^[. ]+|[. ]+$/g, '')
      .slice(0, 80)
      .toWellFormed() || id

  if (format === 'markdown') {
    const { t } = await ownersTranslator(deps)
    // Keys are taken out first, since escaping could change their spelling.
    const own = (text: string) => contained(deps.secrets.redact(text)) ?? fenced(text)
    const sections = joinContinued(messages.filter(({ inView }) => inView)).map((message) =>
      asMarkdown(message.role === 'tool' ? message : { ...message, content: own(message.content) }, t),
    )
    return {
      fileName: `${name}.md`,
      text: deps.secrets.redact(`${[`# ${title || id}`, ...sections].map(own).join('\n\n')}\n`),
    }
  }
  const attachments = Object.fromEntries(
    messages.flatMap(attachmentsOf).map((attachment) => [attachment.id, store.attachments.read(id, attachment.id)]),
  )
  const chat = { format: EXPORT_FORMAT, id, title, agentId, cwd, createdAt, updatedAt, totals, messages, attachments }
  const redacted = (_: string, value: unknown) => (typeof value === 'string' ? deps.secrets.redact(value) : value)
  return { fileName: `${name}.json`, text: `${JSON.stringify(chat, redacted, 2)}\n` }
}

function asMarkdown(message: Message, t: TFunction): string {
  const join = (...parts: string[]) => parts.filter(Boolean).join('\n\n')
  switch (message.role) {
    case 'user': {
      const files = attachmentsOf(message).map(({ name, unseenBy }) => {
        const line = t('conversation.export.attachment', { name })
        return unseenBy ? `${line} (${t('models.leftOut.unseen', { model: unseenBy })})` : line
      })
      return join(`## ${t('conversation.export.user')}`, message.content, ...files)
    }
    case 'assistant': {
      const calls = message.toolCalls.map(({ name, arguments: args }) =>
        join(t('conversation.export.call', { name }), fenced(args, 'json')),
      )
      return join(`## ${t('conversation.export.agent')}`, message.content, ...calls)
    }
    case 'tool':
      return join(t('conversation.export.result', { name: message.toolName }), fenced(message.content))
    case 'system': {
      const heading = message.kind === 'summary' ? `**${t('conversation.export.summary')}**` : ''
      return join(heading, message.content).replace(/^/gm, '> ')
    }
  }
}

/** In a fence longer than any run of backticks inside. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text}\n${fence}`
}
