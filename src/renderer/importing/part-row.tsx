import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ImportItem, ImportPart } from '../../shared/contract/importing.ts'
import { useSay } from '../lib/language.ts'
import { IconButton } from '../ui/button.tsx'
import { Checkbox } from '../ui/inputs.tsx'
import { Row } from '../ui/layout.tsx'
import styles from './importing.module.css'

const NAMED_ITEMS = 10

interface PartRowProps {
  part: ImportPart
  items: ImportItem[]
  chosen: ReadonlySet<string>
  onChoose(ids: ReadonlySet<string>): void
}

/** One kind of thing, which opens to its items. */
export function PartRow({ part, items, chosen, onChoose }: PartRowProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const [isOpen, setOpen] = useState(false)
  const idsOf = (some: ImportItem[]): Set<string> => new Set(some.map(({ id }) => id))
  const ticked = items.filter(({ id }) => chosen.has(id))
  const usual = items.filter(({ caution }) => !caution)
  const label = t(`importing.parts.${part}`)
  const tickPart = (on: boolean): void =>
    onChoose(on ? chosen.union(idsOf(usual.length > 0 ? usual : items)) : chosen.difference(idsOf(items)))
  return (
    <div className={styles.part}>
      <Row>
        <Checkbox label={label} value={ticked.length > 0} onChange={tickPart} />
        <span className={`${styles.names} muted truncate`}>
          {!isOpen &&
            ticked
              .slice(0, NAMED_ITEMS)
              .map(({ name }) => (part === 'persona' || part === 'memory' ? name.split('/').at(-1) : name))
              .join(', ')}
        </span>
        <span className="muted">{t('importing.agents.ticked', { ticked: ticked.length, all: items.length })}</span>
        <IconButton
          small
          icon={isOpen ? ChevronDown : ChevronRight}
          label={t('importing.agents.each', { part: label })}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      </Row>
      {isOpen && (
        <div className={styles.items}>
          {items.map(({ id, name, caution }) => (
            <div key={id}>
              <Checkbox
                label={name}
                value={chosen.has(id)}
                onChange={() => onChoose(chosen.symmetricDifference(new Set([id])))}
              />
              {caution && <small className="muted">{say(caution)}</small>}
            </div>
          ))}
        </div>
      )}
    </div>
  )
}
