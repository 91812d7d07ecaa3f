import { ChevronDown, Sparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { BUILT_IN_PROVIDER } from '../../shared/contract/names.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import { shortName } from '../../shared/local-model-text.ts'
import { onDemand } from '../lib/on-demand.tsx'
import { openSetup } from '../setup/open-setup.tsx'
import { useDownloadProgress } from '../setup/use-local-models.ts'
import { Button } from '../ui/button.tsx'
import { Popover } from '../ui/menu.tsx'
import styles from './model-picker.module.css'
import { useModels } from './use-models.ts'

const ModelSearch = onDemand(() => import('./model-search.tsx'))

interface ModelPickerProps {
  /** Without one, the default model shows. */
  value: ModelRef | undefined
  onChange(model: ModelRef): void
  variant?: 'quiet' | 'default'
  disabled?: boolean
}

/** A button that names a model, and opens a search through the models of every provider. */
export function ModelPicker({ value, onChange, variant = 'quiet', disabled }: ModelPickerProps): ReactNode {
  const { t } = useTranslation()
  const [open, setOpen] = useState(false)
  const { data } = useModels()
  const download = useDownloadProgress()
  const current = value ?? data?.defaultModel
  const look = {
    variant,
    icon: variant === 'quiet' ? Sparkles : undefined,
    small: variant === 'quiet',
    className: styles.trigger,
    disabled,
  }
  if (!data) return null
  if (!data.providers.length) {
    return (
      <Button {...look} onClick={() => void openSetup({ local: Boolean(download) })}>
        {download
          ? t('localModels.inPicker', { percent: Math.floor((100 * download.receivedBytes) / download.bytes) })
          : t('settings.picker.setUp')}
      </Button>
    )
  }

  const name = current ? shortName(current.model) : t('settings.picker.choose')
  const trigger = (
    <Button {...look} aria-label={t('settings.picker.label', { name })} title={name}>
      <span className="truncate">{name}</span>
      <ChevronDown size={12} aria-hidden />
    </Button>
  )
  return (
    <Popover trigger={trigger} label={t('settings.picker.choose')} open={open} onOpenChange={setOpen}>
      <div className={styles.popup}>
        <ModelSearch
          providers={data.providers.map((each) =>
            each.id === BUILT_IN_PROVIDER ? { ...each, name: t('localModels.provider') } : each,
          )}
          current={current}
          onPick={(model) => {
            setOpen(false)
            onChange(model)
          }}
        />
      </div>
    </Popover>
  )
}
