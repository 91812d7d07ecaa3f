import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Message } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { openTextViewer } from '../dialogs/open.tsx'
import { useOpenChat } from '../state/open-chat.ts'

/** How much of a message its row shows. */
export const SHOWN_CHARS: Record<Message['role'], number> = {
  user: 3000,
  tool: 10_000,
  assistant: 100_000,
  system: 100_000,
}

/** A long message comes with only its start. */
export async function wholeText(chatId: string, message: Message): Promise<string> {
  return message.fullLength ? (await api.chats.message({ chatId, messageId: message.id })).content : message.content
}

/** Opens the whole of a message in a viewer, if more of it exists than the `shown` characters. */
export function ShowAll({ message, shown, title }: { message: Message; shown: number; title: string }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const [busy, setBusy] = useState(false)
  const count = message.fullLength ?? message.content.length
  async function show(): Promise<void> {
    setBusy(true)
    await attempt(async () => openTextViewer({ title, name: 'message.txt', text: await wholeText(chatId, message) }))
    setBusy(false)
  }
  return (
    count > Math.min(shown, message.content.length) && (
      <Button small variant="quiet" busy={busy} onClick={show}>
        {t('chat.showAll', { count })}
      </Button>
    )
  )
}
