import { type ReactNode, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { useAction } from '../lib/use-action.ts'
import { confirmDiscard } from './ask.tsx'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { openDialog } from './dialogs.tsx'
import { Editor, type EditorProps } from './editor.tsx'
import { Frame } from './layout.tsx'
import { FailureBanner } from './status.tsx'

interface EditRequest extends Pick<EditorProps, 'label' | 'path'> {
  title: string
  hint?: string
  initial: string
  /** Resolves with whether the text was taken. If not, the editor stays, with the edit in it. */
  save(text: string): Promise<boolean>
}

/** Edits one long text in a dialog, which asks before throwing an edit away. */
export function editText(request: EditRequest): Promise<void> {
  return openDialog((close) => <EditorDialog {...request} close={close} />)
}

function EditorDialog({ title, hint, label, path, initial, save, close }: EditRequest & { close(): void }): ReactNode {
  const { t } = useTranslation()
  const [text, setText] = useState(initial)
  const { run, busy, failure } = useAction()
  const editor = useRef<HTMLDivElement>(null)
  const edited = text !== initial
  const submit = (): unknown => edited && !busy && run(async () => (await save(text)) && close())
  async function leave(): Promise<void> {
    if (!edited || (await confirmDiscard())) close()
  }
  const footer = (
    <>
      <Button onClick={leave}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={!edited} onClick={submit}>
        {t('common.save')}
      </Button>
    </>
  )
  return (
    <Dialog size="large" title={title} footer={footer} initialFocus={editor} onClose={leave}>
      {hint && <p className="muted">{hint}</p>}
      <Frame>
        <Editor ref={editor} autoFocus label={label} path={path} value={text} onChange={setText} onSave={submit} />
      </Frame>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
