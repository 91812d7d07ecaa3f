import { Autocomplete } from '@base-ui/react/autocomplete'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import styles from '../settings/model-picker.module.css'
import { SHOWN_MODELS } from '../settings/shown-models.ts'
import { Field, TextInput } from '../ui/inputs.tsx'

interface ModelInputProps {
  models: string[]
  value: string
  onChange(model: string): void
}

/** Takes any name, and suggests those that the provider lists. */
export function ModelInput({ models, value, onChange }: ModelInputProps): ReactNode {
  const { t } = useTranslation()
  const hint = models.length ? t('settings.setup.modelHint', { count: models.length }) : t('settings.setup.noModels')
  return (
    <Autocomplete.Root
      items={models}
      limit={SHOWN_MODELS}
      value={value}
      onValueChange={onChange}
      defaultOpen={!value && models.length > 0}
      openOnInputClick
      autoHighlight
    >
      <Field label={t('settings.setup.model')} hint={hint}>
        <Autocomplete.Input autoFocus render={<TextInput />} aria-label={t('settings.setup.model')} />
      </Field>
      <Autocomplete.Portal>
        <Autocomplete.Positioner sideOffset={4}>
          <Autocomplete.Popup className={styles.suggestions}>
            <Autocomplete.List aria-label={t('settings.picker.models')}>
              {(model: string) => (
                <Autocomplete.Item key={model} value={model} className={styles.option}>
                  <span className="truncate">{model}</span>
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  )
}
