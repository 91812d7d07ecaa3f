import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { attempt } from '../lib/use-action.ts'
import { IconButton } from '../ui/button.tsx'
import styles from './tools.module.css'

/** A path, command or address, word for word. */
export function Literal({ children }: { children: string }): ReactNode {
  return <span className={styles.literal}>{children}</span>
}

export function RemoveButton({ name, remove }: { name: string; remove(): Promise<unknown> }): ReactNode {
  const { t } = useTranslation()
  return <IconButton icon={Trash2} label={t('common.removeNamed', { name })} onClick={() => attempt(remove)} />
}
