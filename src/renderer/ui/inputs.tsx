import clsx from 'clsx'
import { ChevronDown, Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useId, useRef } from 'react'
import { useCommand } from '../lib/commands.ts'
import { isComposing } from '../lib/keyboard.ts'
import styles from './inputs.module.css'
import { SettingRow } from './layout.tsx'

export function TextInput({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={clsx(styles.input, className)} spellCheck={false} {...rest} />
}

/** Grows with its text. */
export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={clsx(styles.input, styles.area, className)} {...rest} />
}

interface Controlled<Value> {
  label: string
  value: Value
  onChange(value: Value): void
}

/** A screen's search box, which the Search command focuses. Down leads on to the list below it. */
export function SearchInput({ label, value, onChange }: Controlled<string>): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  useCommand('find', () => input.current?.select())
  return (
    <div className={styles.search}>
      <Search size={14} aria-hidden />
      <TextInput
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowDown' || isComposing(event)) return
          // Or the same key would scroll the list.
          event.preventDefault()
          event.currentTarget.closest('aside')?.querySelector<HTMLElement>('[role=grid]')?.focus()
        }}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  )
}

interface Choosing<Value> extends Omit<Controlled<Value>, 'onChange'> {
  onChange(value: NoInfer<Value>): void
  options: readonly { value: Value; label: string }[]
  className?: string
}

export function Select<Value extends string>({
  label,
  value,
  onChange,
  options,
  className,
}: Choosing<Value>): ReactNode {
  return (
    <span className={clsx(styles.select, className)}>
      <select
        className={styles.input}
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown size={14} aria-hidden />
    </span>
  )
}

/** A few choices side by side, as radio buttons. It serves for tabs too. */
export function Segmented<Value extends string>({
  label,
  value,
  onChange,
  options,
  className,
}: Choosing<Value>): ReactNode {
  const name = useId()
  return (
    <div className={clsx(styles.segmented, className)} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
        </label>
      ))}
    </div>
  )
}

/** Its label is for screen readers; that of a `SwitchRow` shows. */
export function Switch({ label, value, onChange }: Controlled<boolean>): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className={styles.switch}
      aria-label={label}
      aria-checked={value}
      onClick={() => onChange(!value)}
    />
  )
}

export function SwitchRow({ hint, ...control }: Controlled<boolean> & { hint: string }): ReactNode {
  return (
    <SettingRow title={control.label} hint={hint}>
      <Switch {...control} />
    </SettingRow>
  )
}

export function Checkbox({ label, value, onChange }: Controlled<boolean>): ReactNode {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  )
}

/** A label above one input. */
export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={styles.field}>
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  )
}
