import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { RANGES } from '../../shared/contract/settings.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { LoginRow } from '../routines/login-row.tsx'
import { Segmented, SwitchRow } from '../ui/inputs.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import { NumberInput } from './number-input.tsx'

function update(changes: Parameters<typeof api.settings.update>[0]): void {
  void attempt(() => api.settings.update(changes))
}

export function GeneralSection(): ReactNode {
  const { t } = useTranslation()
  const { data: settings, failure } = useQuery(api.settings.get, undefined, ['settings.changed'])
  if (!settings) return <FailureBanner failure={failure} />

  const numberRow = (name: Exclude<keyof typeof RANGES, 'contextWindow' | `undo${string}`>, scale = 1): ReactNode => (
    <SettingRow title={t(`settings.general.${name}`)} hint={t(`settings.general.${name}Hint`)}>
      <NumberInput
        label={t(`settings.general.${name}`)}
        value={Math.round(settings[name] * scale)}
        min={RANGES[name].min * scale}
        max={RANGES[name].max * scale}
        onChange={(value = 0) => update({ [name]: value / scale })}
      />
    </SettingRow>
  )
  const system = { value: 'system', label: t('settings.general.system') } as const
  return (
    <>
      <Section title={t('settings.general.appearance')}>
        <Card>
          <SettingRow title={t('settings.general.language')}>
            <Segmented
              label={t('settings.general.language')}
              value={settings.language}
              options={[system, { value: 'en', label: 'English' }, { value: 'zh', label: '简体中文' }]}
              onChange={(language) => update({ language })}
            />
          </SettingRow>
          <SettingRow title={t('settings.general.theme')}>
            <Segmented
              label={t('settings.general.theme')}
              value={settings.theme}
              options={[
                system,
                { value: 'light', label: t('settings.general.light') },
                { value: 'dark', label: t('settings.general.dark') },
              ]}
              onChange={(theme) => update({ theme })}
            />
          </SettingRow>
        </Card>
      </Section>
      <Section title={t('settings.general.chats')}>
        <Card>
          {numberRow('stepLimit')}
          {numberRow('compactAt', 100)}
          {numberRow('recentMessages')}
          {numberRow('maxOutputTokens')}
          {numberRow('catalogTokens')}
        </Card>
      </Section>
      <Section title={t('settings.general.agent')}>
        <Card>
          <SwitchRow
            label={t('settings.general.autoApplyMemory')}
            hint={t('settings.general.autoApplyMemoryHint')}
            value={settings.autoApplyMemory}
            onChange={(autoApplyMemory) => update({ autoApplyMemory })}
          />
          <LoginRow />
        </Card>
      </Section>
    </>
  )
}
