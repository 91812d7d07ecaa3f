import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { SkillSecret } from '../../shared/contract/tools.ts'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { confirm } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { Section, SettingRow } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import { Literal, RemoveButton, Rows } from './rows.tsx'

/** All grants in one place. A secret is granted on its skill's own page. */
export function SecretsSection(): ReactNode {
  const { t } = useTranslation()
  const { data: secrets, failure } = useQuery(api.tools.skillSecrets, {}, ['settings.secretsChanged'])
  async function revoke(secret: SkillSecret): Promise<void> {
    const title = t('tools.settings.remove', { name: secret.name })
    const body = t('tools.settings.revokeBody')
    if (await confirm({ title, body, action: t('common.delete'), danger: true })) await api.tools.revokeSecret(secret)
  }
  const action = <Button onClick={() => go('skills')}>{t('tools.settings.chooseSkill')}</Button>
  return (
    <Section title={t('tools.settings.secrets')} hint={t('tools.settings.secretsHint')} action={action}>
      <FailureBanner failure={failure} />
      <Rows empty={t('tools.settings.noSecrets')}>
        {secrets?.map((secret) => (
          <SettingRow
            key={`${secret.name}:${secret.skillPath}`}
            title={<Literal>{secret.name}</Literal>}
            hint={secret.skillPath}
          >
            <RemoveButton name={secret.name} remove={() => revoke(secret)} />
          </SettingRow>
        ))}
      </Rows>
    </Section>
  )
}
