import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { fail } from '../../../shared/errors.ts'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { confirmDiscard } from '../../ui/ask.tsx'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Editor } from '../../ui/editor.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { review } from '../review.ts'
import type { SkillRef } from '../viewpoint.ts'
import styles from './dialogs.module.css'

export async function openEditor(skill: SkillRef, file: string): Promise<void> {
  const { text } = await api.skills.readFile({ ...skill, file })
  if (text === undefined) throw fail('invalid', 'skillCode.notText')
  await openDialog((close) => <EditDialog skill={skill} file={file} base={text} close={close} />)
}

function EditDialog({
  skill,
  file,
  base,
  close,
}: {
  skill: SkillRef
  file: string
  base: string
  close(): void
}): ReactNode {
  const { t } = useTranslation()
  const [text, setText] = useState(base)
  const { run, busy, failure } = useAction()
  const edited = text !== base

  async function save(): Promise<void> {
    if (!edited) return
    const { proposal } = await api.skills.saveFile({ ...skill, file, base, text })
    // If the review is cancelled, the editor is still there with the edit in it.
    if (!proposal || (await review(proposal))) close()
  }
  async function leave(): Promise<void> {
    if (!edited || (await confirmDiscard())) close()
  }

  const footer = (
    <>
      <Button onClick={leave}>{t('common.cancel')}</Button>
      <Button variant="primary" busy={busy} disabled={!edited} onClick={() => run(save)}>
        {t('common.save')}
      </Button>
    </>
  )
  return (
    <Dialog size="large" title={t('skills.edit.title', { file })} footer={footer} onClose={() => void leave()}>
      <div className={styles.frame}>
        <Editor label={file} path={file} value={text} onChange={setText} onSave={() => busy || run(save)} />
      </div>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
