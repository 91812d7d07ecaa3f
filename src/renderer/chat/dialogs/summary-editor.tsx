import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Editor } from '../../ui/editor.tsx'
import { FailureBanner } from '../../ui/status.tsx'

interface SummaryEditorProps {
  chatId: string
  messageId: number
  text: string
  close(): void
}

export function SummaryEditor({ chatId, messageId, text: original, close }: SummaryEditorProps): ReactNode {
  const { t } = useTranslation()
  const [text, setText] = useState(original)
  const { run, busy, failure } = useAction()
  const save = (): Promise<void> => run(() => api.chats.editSummary({ chatId, messageId, text }).then(close))
  const footer = (
    <>
      <Button onClick={close}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={!text.trim() || text === original} onClick={save}>
        {t('common.save')}
      </Button>
    </>
  )
  return (
    <Dialog size="large" title={t('chat.summary.edit')} footer={footer} onClose={close}>
      <p className="muted">{t('chat.summary.hint')}</p>
      <Editor label={t('chat.summary.label')} path="summary.md" value={text} onChange={setText} onSave={save} />
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
