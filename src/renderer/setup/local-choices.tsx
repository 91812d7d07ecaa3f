import { type ReactNode, useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { LocalModel } from '../../shared/contract/local-models.ts'
import { sizeText } from '../../shared/quantities.ts'
import { TextInput } from '../ui/inputs.tsx'
import { Card } from '../ui/layout.tsx'
import { Badge } from '../ui/status.tsx'
import { DownloadBar } from './download-bar.tsx'
import styles from './local.module.css'

/** A model of the list, or a Hugging Face name as it is being typed. */
export type Choice = { name: string; isTyped?: boolean }

const NOTES = {
  'qwen3.5-2b': 'small',
  'qwen3.5-4b': 'usual',
  'qwen3.5-9b': 'large',
  'qwen3.6-35b-a3b': 'largest',
} as const

interface LocalChoicesProps {
  models: LocalModel[]
  choice: Choice
  disabled: boolean
  onChange(choice: Choice): void
}

export function LocalChoices({ models, choice, disabled, onChange }: LocalChoicesProps): ReactNode {
  const { t } = useTranslation()
  const group = useId()
  const radio = (checked: boolean, chosen: Choice): ReactNode => (
    <input type="radio" name={group} checked={checked} disabled={disabled} onChange={() => onChange(chosen)} />
  )
  return (
    <Card role="radiogroup" aria-label={t('settings.setup.model')} className={styles.choices}>
      {models.map((model) => (
        <label key={model.name} className={styles.choice}>
          {radio(!choice.isTyped && choice.name === model.name, { name: model.name })}
          <ModelSummary model={model} />
          <span className={styles.size}>{sizeText(model.bytes)}</span>
        </label>
      ))}
      <div>
        <label className={styles.choice}>
          {radio(Boolean(choice.isTyped), { name: '', isTyped: true })}
          {t('localModels.other')}
        </label>
        {choice.isTyped && (
          <div className={styles.typed}>
            <TextInput
              aria-label={t('localModels.otherName')}
              placeholder="owner/name"
              value={choice.name}
              disabled={disabled}
              onChange={(event) => onChange({ name: event.target.value, isTyped: true })}
            />
            <small>{t('localModels.otherHint')}</small>
          </div>
        )}
      </div>
    </Card>
  )
}

function ModelSummary({ model }: { model: LocalModel }): ReactNode {
  const { t } = useTranslation()
  const note = Object.hasOwn(NOTES, model.name) && NOTES[model.name as keyof typeof NOTES]
  return (
    <span className={styles.summary}>
      <span className={styles.title}>
        <strong className="truncate">{model.title}</strong>
        {model.recommended && <Badge tone="accent">{t('localModels.recommended')}</Badge>}
        {model.state === 'ready' && <Badge tone="success">{t('localModels.states.ready')}</Badge>}
        {!model.fits && <Badge tone="warning">{t('localModels.tooLarge')}</Badge>}
      </span>
      {model.state === 'downloading' || model.state === 'partial' ? (
        <DownloadBar model={model} />
      ) : (
        <small className="truncate">{note ? t(`localModels.notes.${note}`) : model.name}</small>
      )}
    </span>
  )
}
