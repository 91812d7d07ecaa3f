import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Check } from '../../shared/contract/evidence.ts'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { FormDialog } from '../ui/ask.tsx'
import { Field, TextArea, TextInput } from '../ui/inputs.tsx'
import styles from './evidence.module.css'
import { assertionsOf, BLANK_ASSERTION, ExpectationFields, expectOf } from './expectation-fields.tsx'

export default function CheckDialog({
  agentId,
  draft,
  onClose,
}: {
  agentId: string
  draft: Check
  onClose(): void
}): ReactNode {
  const { t } = useTranslation()
  const [name, setName] = useState('')
  const [prompt, setPrompt] = useState(draft.prompt)
  const drafted = assertionsOf(draft.expect)
  const [assertions, setAssertions] = useState(drafted.length > 0 ? drafted : [BLANK_ASSERTION])
  const action = useAction()
  const expect = expectOf(assertions)
  const save = async (): Promise<void> => {
    await api.evidence.saveCheck({ agentId, name, check: { prompt, expect } })
    onClose()
  }
  return (
    <FormDialog
      size="medium"
      title={t(draft.prompt ? 'evidence.checks.save' : 'evidence.checks.new')}
      action={action}
      submitLabel={t('evidence.checks.saveAction')}
      canSubmit={prompt.trim() !== '' && Object.keys(expect).length > 0}
      submit={save}
      onClose={onClose}
    >
      <p className="muted">{t('evidence.checks.saveHint')}</p>
      <Field label={t('evidence.checks.prompt')} hint={t('evidence.checks.promptHint')}>
        <TextArea
          className={styles.prompt}
          rows={1}
          value={prompt}
          onChange={(event) => setPrompt(event.target.value)}
        />
      </Field>
      <ExpectationFields agentId={agentId} assertions={assertions} onChange={setAssertions} />
      <Field label={t('evidence.checks.name')}>
        <TextInput
          maxLength={200}
          value={name}
          placeholder={t('evidence.checks.namePlaceholder')}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
    </FormDialog>
  )
}
