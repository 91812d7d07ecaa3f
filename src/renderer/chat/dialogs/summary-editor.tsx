import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { EditorDialog } from '../../ui/editor-dialog.tsx'

interface SummaryEditorProps {
  chatId: string
  messageId: number
  text: string
  close(): void
}

export function SummaryEditor({ chatId, messageId, text: original, close }: SummaryEditorProps): ReactNode {
  const { t } = useTranslation()
  const save = (text: string): Promise<boolean> => api.chats.editSummary({ chatId, messageId, text }).then(() => true)
  return (
    <EditorDialog
      title={t('chat.summary.edit')}
      hint={t('chat.summary.hint')}
      label={t('chat.summary.label')}
      path="summary.md"
      initial={original}
      save={save}
      close={close}
    />
  )
}
