import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { CHINA_MIRROR, HUGGING_FACE, type LocalOverview } from '../../shared/contract/local-models.ts'
import { addressSchema } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { askText } from '../ui/ask.tsx'
import { Select } from '../ui/inputs.tsx'

const OTHER = 'other'

/** Hugging Face, or a mirror of it. */
export function HubChoice({ overview: { hub, hubFromEnvironment } }: { overview: LocalOverview }): ReactNode {
  const { t } = useTranslation()
  const labels = new Map([
    [hub, new URL(hub).host],
    [HUGGING_FACE, 'Hugging Face'],
    [CHINA_MIRROR, t('localModels.chinaMirror')],
    [OTHER, t('localModels.otherMirror')],
  ])
  if (hubFromEnvironment) return <span className="muted">{labels.get(hub)}</span>

  async function save(address: string): Promise<void> {
    if (!addressSchema.safeParse(address).success) throw fail('invalid', 'settings.setup.badAddress')
    await api.localModels.configure({ hub: address })
  }
  function askForMirror(): Promise<void> {
    const words = { title: t('localModels.mirror'), label: t('settings.setup.address'), action: t('common.save') }
    return askText({ ...words, placeholder: 'https://', submit: save })
  }
  return (
    <Select
      label={t('localModels.hub')}
      value={hub}
      options={[...new Set([HUGGING_FACE, CHINA_MIRROR, hub, OTHER])].map((value) => ({
        value,
        label: labels.get(value) ?? value,
      }))}
      onChange={(value) => void attempt(() => (value === OTHER ? askForMirror() : save(value)))}
    />
  )
}
