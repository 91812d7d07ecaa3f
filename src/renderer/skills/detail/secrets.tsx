import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { confirmRemoval, FormDialog } from '../../ui/ask.tsx'
import { Button } from '../../ui/button.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Field, TextInput } from '../../ui/inputs.tsx'
import { Row, Section, SettingRow } from '../../ui/layout.tsx'
import { EditButton, RemoveButton, Rows } from '../../ui/lists.tsx'
import { Badge } from '../../ui/status.tsx'

/** The secrets granted to a skill, and those that its code asks for and has not got. */
export function Secrets({ skillPath, wanted }: { skillPath: string; wanted: string[] }): ReactNode {
  const { t } = useTranslation()
  const { data = [] } = useQuery(api.tools.skillSecrets, { skillPath }, ['settings.secretsChanged'])
  const granted = data.map(({ name }) => name)
  const names = [...new Set([...wanted, ...granted])]
  const grant = (name: string): Promise<void> =>
    openDialog((close) => <SecretDialog skillPath={skillPath} initialName={name} close={close} />)
  async function revoke(name: string): Promise<void> {
    if (await confirmRemoval(name, t('settings.keys.removeBody'))) await api.tools.revokeSecret({ skillPath, name })
  }
  const add = (
    <Button icon={Plus} onClick={() => grant('')}>
      {t('skills.secrets.add')}
    </Button>
  )
  return (
    <Section title={t('skills.secrets.title')} hint={t('skills.secrets.hint')} action={add}>
      <Rows empty={t('common.noneYet')}>
        {names.map((name) => (
          <SettingRow key={name} title={<code>{name}</code>}>
            {granted.includes(name) ? (
              <Row gap={2}>
                <EditButton name={name} edit={() => grant(name)} />
                <RemoveButton name={name} remove={() => revoke(name)} />
              </Row>
            ) : (
              <>
                <Badge tone="warning">{t('skills.secrets.missing')}</Badge>
                <Button onClick={() => grant(name)}>{t('skills.secrets.set')}</Button>
              </>
            )}
          </SettingRow>
        ))}
      </Rows>
    </Section>
  )
}

/** What is typed, as the name of an environment variable. */
const variableOf = (typed: string): string => typed.replace(/\s/g, '').replace(/\W/g, '_').replace(/^\d/, '_$&')

function SecretDialog({
  skillPath,
  initialName,
  close,
}: {
  skillPath: string
  initialName: string
  close(): void
}): ReactNode {
  const { t } = useTranslation()
  const [name, setName] = useState(initialName)
  const [value, setValue] = useState('')
  const action = useAction()
  return (
    <FormDialog
      title={initialName || t('skills.secrets.add')}
      action={action}
      submitLabel={t('common.save')}
      canSubmit={Boolean(name && value.trim())}
      submit={() => api.tools.grantSecret({ skillPath, name, value }).then(close)}
      onClose={close}
    >
      {!initialName && (
        <Field label={t('skills.secrets.name')}>
          <TextInput
            value={name}
            placeholder="GITHUB_TOKEN"
            onChange={(event) => setName(variableOf(event.target.value))}
          />
        </Field>
      )}
      <Field label={t('skills.secrets.value')} hint={t('skills.secrets.valueHint')}>
        <TextInput type="password" value={value} onChange={(event) => setValue(event.target.value)} />
      </Field>
    </FormDialog>
  )
}
