import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { RANGES } from '../../shared/contract/settings.ts'
import { api } from '../lib/api.ts'
import { sizeText } from '../../shared/quantities.ts'
import { attempt, useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { confirm } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import { NumberInput } from './number-input.tsx'

export function UndoSection(): ReactNode {
  const { t } = useTranslation()
  const { data: settings, failure } = useQuery(api.settings.get, undefined, ['settings.changed'])
  const usage = useQuery(api.checkpoints.usage, undefined, ['settings.changed', 'checkpoints.changed'])
  const clearing = useAction()
  if (!settings) return <FailureBanner failure={failure} />

  async function clear(): Promise<void> {
    const agreed = await confirm({
      title: t('checkpoints.settings.clearTitle'),
      body: t('checkpoints.settings.clearBody'),
      action: t('checkpoints.settings.clear'),
      danger: true,
    })
    if (agreed) await api.checkpoints.clear()
  }

  const limit = (name: 'undoGigabytes' | 'undoDays'): ReactNode => (
    <SettingRow title={t(`checkpoints.settings.${name}`)} hint={t(`checkpoints.settings.${name}Hint`)}>
      <NumberInput
        label={t(`checkpoints.settings.${name}`)}
        value={settings[name]}
        {...RANGES[name]}
        onChange={(value) => attempt(() => api.settings.update({ [name]: value }))}
      />
    </SettingRow>
  )
  const { bytes = 0, budgetBytes = 0, turns = 0 } = usage.data ?? {}
  return (
    <Section title={t('checkpoints.settings.title')} hint={t('checkpoints.settings.hint')}>
      <Card>
        {limit('undoGigabytes')}
        {limit('undoDays')}
        {usage.data && (
          <SettingRow
            title={t('checkpoints.settings.used', { used: sizeText(bytes), budget: sizeText(budgetBytes) })}
            hint={t('checkpoints.settings.turns', { count: turns })}
          >
            <Button busy={clearing.busy} onClick={() => clearing.run(clear)}>
              {t('checkpoints.settings.clear')}
            </Button>
          </SettingRow>
        )}
      </Card>
      <FailureBanner failure={usage.failure ?? clearing.failure} />
    </Section>
  )
}
