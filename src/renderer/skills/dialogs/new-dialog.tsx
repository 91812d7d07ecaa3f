import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { go } from '../../lib/navigation.ts'
import { useAction } from '../../lib/use-action.ts'
import { FormDialog } from '../../ui/ask.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Field, Select, TextArea, TextInput } from '../../ui/inputs.tsx'
import { review } from '../review.ts'
import type { Viewpoint } from '../viewpoint.ts'

const SCOPES = ['agent', 'user', 'project'] as const

export function openNewSkill(viewpoint: Viewpoint): Promise<void> {
  return openDialog((close) => <NewDialog viewpoint={viewpoint} close={close} />)
}

function NewDialog({ viewpoint, close }: { viewpoint: Viewpoint; close(): void }): ReactNode {
  const { t } = useTranslation()
  const [name, setName] = useState('')
  const [description, setDescription] = useState('')
  const [instructions, setInstructions] = useState('')
  const [scope, setScope] = useState<(typeof SCOPES)[number]>('agent')
  const action = useAction()
  const scopes = SCOPES.filter((value) => value !== 'project' || viewpoint.cwd).map((value) => ({
    value,
    label: t(`skills.scopes.${value}`),
  }))

  async function create(): Promise<void> {
    const { path, proposal } = await api.skills.create({ ...viewpoint, name, description, instructions, scope })
    // If the review is cancelled, the form is still there with its text.
    if (proposal && !(await review(proposal))) return
    close()
    go('skills', { path })
  }

  return (
    <FormDialog
      size="medium"
      title={t('skills.new.title')}
      action={action}
      submitLabel={t('skills.new.create')}
      canSubmit={Boolean(name && description.trim())}
      hasEdits={Boolean(description || instructions)}
      submit={create}
      onClose={close}
    >
      <Field label={t('skills.new.name')} hint={t('skills.new.nameHint')}>
        <TextInput
          value={name}
          placeholder="weekly-report"
          onChange={(event) => setName(event.target.value.toLowerCase().replace(/[ _]/g, '-'))}
        />
      </Field>
      <Field label={t('skills.new.description')} hint={t('skills.new.descriptionHint')}>
        <TextArea rows={2} value={description} onChange={(event) => setDescription(event.target.value)} />
      </Field>
      <Field label={t('skills.tabs.instructions')} hint={t('skills.new.instructionsHint')}>
        <TextArea rows={4} value={instructions} onChange={(event) => setInstructions(event.target.value)} />
      </Field>
      <Field label={t('skills.new.where')} hint={t(`skills.new.whereHint.${scope}`)}>
        <Select label={t('skills.new.where')} value={scope} options={scopes} onChange={(value) => setScope(value)} />
      </Field>
    </FormDialog>
  )
}
