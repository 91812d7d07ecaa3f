import { ChevronRight } from 'lucide-react'
import { type ComponentProps, createContext, type ReactNode, use, useState } from 'react'
import styles from './rows.module.css'

const Remembered = createContext<Map<string, unknown> | undefined>(undefined)

export function FoldsProvider({ children }: { children: ReactNode }): ReactNode {
  const [values] = useState(() => new Map<string, unknown>())
  return <Remembered value={values}>{children}</Remembered>
}

/** State that outlives its row, which is thrown away whenever it scrolls out of view. */
export function useRowState<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const values = use(Remembered)
  const [value, setValue] = useState(values?.get(key) as Value | undefined)
  return [
    value,
    (next) => {
      values?.set(key, next)
      setValue(next)
    },
  ]
}

/** One line that opens. */
export function FoldButton({ open, children, ...rest }: ComponentProps<'button'> & { open: boolean }): ReactNode {
  return (
    <button type="button" className={styles.fold} data-fold aria-expanded={open} {...rest}>
      {children}
      <ChevronRight size={13} className={styles.chevron} aria-hidden />
    </button>
  )
}
