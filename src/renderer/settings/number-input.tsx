import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { isComposing } from '../lib/keyboard.ts'
import { TextInput } from '../ui/inputs.tsx'
import { toast } from '../ui/toast.tsx'
import styles from './settings.module.css'

interface NumberInputProps {
  label: string
  value: number | undefined
  min: number
  max: number
  /** With a placeholder, the field may be left empty. */
  placeholder?: string
  disabled?: boolean
  onChange(value: number | undefined): void
}

/** A whole number, saved on Enter or on leaving the field. One that is out of range is refused, not bent. */
export function NumberInput({ label, value, min, max, placeholder, disabled, onChange }: NumberInputProps): ReactNode {
  const { t, i18n } = useTranslation()
  const [typed, setTyped] = useState<string>()

  function commit(): void {
    if (typed === undefined) return
    setTyped(undefined)
    const digits = typed
      .normalize('NFKC')
      .replace(/\s(?=\d{3}\b)|,(?=\d{3})/g, '')
      .trim()
    if (!digits && placeholder) return onChange(undefined)
    const number = /^\d+$/.test(digits) ? Number(digits) : Number.NaN
    if (number >= min && number <= max) onChange(number)
    else toast(t('settings.outOfRange', { label, min, max }), { tone: 'danger' })
  }

  return (
    <TextInput
      className={styles.number}
      inputMode="numeric"
      aria-label={label}
      placeholder={placeholder}
      disabled={disabled}
      value={typed ?? value?.toLocaleString(i18n.language) ?? ''}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && commit()}
    />
  )
}
