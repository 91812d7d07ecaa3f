import { FileArchive, FolderOpen } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { InstallPreview } from '../../../shared/contract/skill-management.ts'
import { api } from '../../lib/api.ts'
import { attempt, useAction } from '../../lib/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Field, TextInput } from '../../ui/inputs.tsx'
import { Row } from '../../ui/layout.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import type { Viewpoint } from '../viewpoint.ts'
import { ChooseDialog } from './choose-dialog.tsx'

/** Asks for a source, unless one was dropped on the window, and then lets the owner choose among its skills. */
export async function openInstall(viewpoint: Viewpoint, dropped?: string): Promise<void> {
  const preview = dropped
    ? await attempt(() => api.skills.previewInstall({ ...viewpoint, source: dropped }))
    : await openDialog<InstallPreview | undefined>((close) => <SourceDialog viewpoint={viewpoint} close={close} />)
  if (preview) await openDialog((close) => <ChooseDialog agentId={viewpoint.agentId} preview={preview} close={close} />)
}

interface SourceDialogProps {
  viewpoint: Viewpoint
  close(preview: InstallPreview | undefined): void
}

function SourceDialog({ viewpoint, close }: SourceDialogProps): ReactNode {
  const { t } = useTranslation()
  const form = useId()
  const input = useRef<HTMLInputElement>(null)
  const [source, setSource] = useState('')
  const { run, busy, failure } = useAction()

  function open(chosen: string | undefined): void {
    if (!chosen) return
    setSource(chosen)
    void run(async () => close(await api.skills.previewInstall({ ...viewpoint, source: chosen })))
  }

  const footer = (
    <>
      <Button onClick={() => close(undefined)}>{t('common.cancel')}</Button>
      <Button variant="primary" type="submit" form={form} busy={busy} disabled={!source.trim()}>
        {t('skills.install.look')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('skills.install.title')} footer={footer} initialFocus={input} onClose={() => close(undefined)}>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          open(source)
        }}
      >
        <Field label={t('skills.install.source')} hint={t('skills.install.sourceHint')}>
          <TextInput
            ref={input}
            value={source}
            placeholder="https://"
            onChange={(event) => setSource(event.target.value)}
          />
        </Field>
      </form>
      <Row>
        <Button icon={FolderOpen} onClick={async () => open(await api.desktop.pickFolder())}>
          {t('skills.install.pickFolder')}
        </Button>
        <Button
          icon={FileArchive}
          onClick={async () => open(await api.desktop.pickFile({ extensions: ['zip', 'skill'] }))}
        >
          {t('skills.install.pickZip')}
        </Button>
      </Row>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
