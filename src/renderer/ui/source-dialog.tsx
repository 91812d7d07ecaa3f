import { FileArchive, FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { FormDialog } from './ask.tsx'
import { Button } from './button.tsx'
import { Field, TextInput } from './inputs.tsx'
import { Row } from './layout.tsx'

interface SourceDialogProps {
  title: string
  label: string
  hint: string
  /** The extensions of the archives that will do, if any will. */
  archives?: string[]
  read(source: string): Promise<unknown>
  /** Shown while it is read. */
  progress?: ReactNode
  onClose(): void
}

/** Asks where to fetch something from: an address that is typed, or a folder or zip that is picked. */
export function SourceDialog({ title, label, hint, archives, read, progress, onClose }: SourceDialogProps): ReactNode {
  const { t } = useTranslation()
  const [source, setSource] = useState('')
  const action = useAction()
  function take(picked: string | undefined): void {
    if (!picked) return
    setSource(picked)
    void action.run(() => read(picked))
  }
  return (
    <FormDialog
      title={title}
      action={action}
      submitLabel={t('common.continue')}
      canSubmit={source.trim() !== ''}
      submit={() => read(source.trim())}
      onClose={onClose}
    >
      <Field label={label} hint={hint}>
        <TextInput value={source} placeholder="https://" onChange={(event) => setSource(event.target.value)} />
      </Field>
      <Row>
        <Button icon={FolderOpen} disabled={action.busy} onClick={() => api.desktop.pickFolder().then(take)}>
          {t('shell.pickFolder')}
        </Button>
        {archives && (
          <Button
            icon={FileArchive}
            disabled={action.busy}
            onClick={() => api.desktop.pickFile({ extensions: archives }).then(take)}
          >
            {t('shell.pickZip')}
          </Button>
        )}
      </Row>
      {action.busy && progress}
    </FormDialog>
  )
}
