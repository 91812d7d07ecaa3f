import { ChevronDown, Sparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ModelRef } from '../../shared/contract/settings.ts'
import { onDemand } from '../lib/on-demand.tsx'
import { openSetup } from '../setup/open-setup.tsx'
import { Button } from '../ui/button.tsx'
import { Popover } from '../ui/menu.tsx'
import styles from './model-picker.module.css'
import { useModels } from './use-models.ts'

const ModelSearch = onDemand(async () => ({ default: (await import('./model-search.tsx')).ModelSearch }))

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
      <Button {...look} onClick={() => void openSetup()}>
        {t('settings.picker.setUp')}
      </Button>
    )
  }

  const name = current?.model ?? t('settings.picker.choose')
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
          providers={data.providers}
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
