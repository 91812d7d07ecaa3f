import { type ReactNode, useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { FormField, FormOption } from '../../../shared/contract/forms.ts'
import { TextInput } from '../../ui/inputs.tsx'
import type { Entry } from './entries.ts'
import styles from './form.module.css'

interface FieldProps {
  field: FormField
  entry: Entry
  /** Other fields of the form are required, and this one is not. */
  isOptional: boolean
  onChange(entry: Entry): void
}

export function FieldInput({ field, entry, isOptional, onChange }: FieldProps): ReactNode {
  const { t } = useTranslation()
  const name = useId()
  const isChoice = field.kind === 'choice'
  const multiple = isChoice && field.multiple
  const yesOrNo = [
    { value: 'true', label: t('forms.yes') },
    { value: 'false', label: t('forms.no') },
  ]
  const options: FormOption[] = isChoice ? field.options : field.kind === 'boolean' ? yesOrNo : []

  function pick(value: string): void {
    if (!multiple) return onChange({ picked: [value], typed: '' })
    const isPicked = (one: string) => entry.picked.includes(one) !== (one === value)
    onChange({ ...entry, picked: options.map((option) => option.value).filter(isPicked) })
  }

  return (
    <fieldset className={styles.field}>
      <legend>
        {field.label}
        {isOptional && <small> {t('forms.optional')}</small>}
      </legend>
      {field.description && <small>{field.description}</small>}
      {options.map(({ value, label = value, description }) => (
        <label key={value} className={styles.option}>
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={name}
            checked={entry.picked.includes(value)}
            onChange={() => pick(value)}
          />
          <span>
            {label}
            {description && <small>{description}</small>}
          </span>
        </label>
      ))}
      {(isChoice ? field.other : field.kind !== 'boolean') && (
        <TextInput
          type={inputTypeOf(field)}
          aria-label={isChoice ? t('forms.other') : field.label}
          placeholder={isChoice ? t('forms.other') : undefined}
          value={entry.typed}
          onChange={({ target }) => onChange({ picked: multiple ? entry.picked : [], typed: target.value })}
        />
      )}
    </fieldset>
  )
}

function inputTypeOf(field: FormField): string {
  if (field.kind !== 'text') return 'text'
  return field.isSecret ? 'password' : field.format === 'date' ? 'date' : 'text'
}
