import type { TFunction } from 'i18next'
import { Eye, EyeOff, FileDown, FileJson, Pencil, Pin, PinOff, Trash2 } from 'lucide-react'
import type { ChatSummary } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { revealFile } from '../../lib/open-file.ts'
import { attempt } from '../../lib/use-action.ts'
import { askText } from '../../ui/ask.tsx'
import type { MenuItem } from '../../ui/menu.tsx'
import { toast } from '../../ui/toast.tsx'
import { leaseDraft } from '../state/draft-lease.ts'

export function titleOf(chat: { title: string } | undefined, t: TFunction): string {
  return chat?.title || t('chat.untitled')
}

export function renameChat({ id: chatId, title }: ChatSummary, t: TFunction): Promise<void> {
  return askText({
    title: t('chat.list.rename'),
    label: t('chat.list.title'),
    initial: title,
    action: t('common.rename'),
    submit: (next) => api.chats.update({ chatId, title: next }),
  })
}

export function deleteChat(chat: ChatSummary, t: TFunction): Promise<void> {
  const chatId = chat.id
  const undo = (): unknown => attempt(() => api.chats.restore({ chatId }).then(() => go('chats', { chatId })))
  return attempt(async () => {
    // What was typed last is saved first, for Undo to bring back.
    await attempt(leaseDraft(chatId).release)
    await api.chats.delete({ chatId })
    toast(t('chat.list.deleted', { title: titleOf(chat, t) }), { action: { label: t('common.undo'), run: undo } })
  })
}

export function exportChat(chatId: string, format: 'markdown' | 'json', t: TFunction): Promise<void> {
  return attempt(async () => {
    const { fileName, text } = await api.chats.export({ chatId, format })
    const path = await api.desktop.saveText({ name: fileName, text })
    if (!path) return
    const reveal = { label: t('common.reveal'), run: () => revealFile(path) }
    toast(t('chat.list.exported'), { action: reveal })
  })
}

/** The menu of a chat, in the list and in its header. */
export function chatActions(chat: ChatSummary, t: TFunction): (MenuItem | 'separator')[] {
  const { id: chatId, pinned } = chat
  return [
    { label: t('common.rename'), icon: Pencil, onSelect: () => renameChat(chat, t) },
    {
      label: t(pinned ? 'chat.list.unpin' : 'chat.list.pin'),
      icon: pinned ? PinOff : Pin,
      onSelect: () => attempt(() => api.chats.update({ chatId, pinned: !pinned })),
    },
    {
      label: t(chat.private ? 'recall.private.undo' : 'recall.private.make'),
      icon: chat.private ? Eye : EyeOff,
      onSelect: () => attempt(() => api.chats.update({ chatId, private: !chat.private })),
    },
    { label: t('chat.list.exportMarkdown'), icon: FileDown, onSelect: () => exportChat(chatId, 'markdown', t) },
    { label: t('chat.list.exportJson'), icon: FileJson, onSelect: () => exportChat(chatId, 'json', t) },
    'separator',
    { label: t('common.delete'), icon: Trash2, danger: true, onSelect: () => deleteChat(chat, t) },
  ]
}
