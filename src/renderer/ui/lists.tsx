import clsx from 'clsx'
import { Pencil, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { attempt } from '../lib/use-action.ts'
import { IconButton } from './button.tsx'
import { Card } from './layout.tsx'
import styles from './lists.module.css'

/** A card of rows, or of one line that says there are none. Nothing while they load. */
export function Rows({ empty, children }: { empty: string; children: ReactNode[] | undefined }): ReactNode {
  return children && <Card>{children.length ? children : <p className={styles.empty}>{empty}</p>}</Card>
}

/** The text of a `ListBox` row: a title, and its details below. Each is cut to one line. */
export function RowText({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.rowText}>
      <span className="truncate" title={title}>
        {title}
      </span>
      {children && <small className="muted truncate">{children}</small>}
    </div>
  )
}

/** The search box or the buttons between a list pane's header and its list. */
export function ListTools({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.tools}>{children}</div>
}

interface FactListProps {
  facts: readonly (readonly [label: string, value: ReactNode])[]
  className?: string
}

/** Labels with their values, in two columns where there is room. */
export function FactList({ facts, className }: FactListProps): ReactNode {
  return (
    <div className={clsx(styles.facts, className)}>
      <dl>
        {facts.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </div>
  )
}

/** The pencil at the end of a row. */
export function EditButton({ name, edit }: { name: string; edit(): unknown }): ReactNode {
  const { t } = useTranslation()
  return <IconButton icon={Pencil} label={t('common.editNamed', { name })} onClick={() => edit()} />
}

/** The bin at the end of a row. A failure is shown as a toast. */
export function RemoveButton({ name, remove }: { name: string; remove(): Promise<unknown> }): ReactNode {
  const { t } = useTranslation()
  return <IconButton icon={Trash2} label={t('common.removeNamed', { name })} onClick={() => attempt(remove)} />
}
