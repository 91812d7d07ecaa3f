import { EyeOff } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Virtualizer } from 'virtua'
import type { PreviewTable } from '../../shared/contract/previews.ts'
import { api } from '../lib/api.ts'
import { Select } from '../ui/inputs.tsx'
import styles from './preview.module.css'
import { Note, Placeholder, Tools, useContent, type ViewProps } from './view-parts.tsx'

/** In digits' widths. */
const COLUMN = { least: 4, most: 40, padding: 3 }
const MEASURED_ROWS = 200
const ROW_PX = 27
const NUMBER = /^[-+(]?\p{Sc}?\d[\d.,' ]*[%)\p{Sc}]?$/u

export function TableView(props: ViewProps): ReactNode {
  const { t } = useTranslation()
  const { data, failure } = useContent(api.previews.tables, props)
  const tables = useMemo(() => data && (JSON.parse(data) as PreviewTable[]), [data])
  const [chosen, choose] = useState<string>()
  if (!tables) return <Placeholder failure={failure} />
  const table = tables.find(({ name }) => name === chosen) ?? tables.find(({ hidden }) => !hidden) ?? tables[0]
  if (!table) return null
  const options = tables.map(({ name, hidden }) => ({
    value: name,
    label: hidden ? t('previews.hiddenSheet', { name }) : name,
  }))
  return (
    <>
      <Tools>
        {tables.length > 1 && (
          <Select label={t('previews.sheet')} value={table.name} onChange={choose} options={options} />
        )}
      </Tools>
      {table.isCut && <Note>{t('previews.cutTable', { rows: table.rows.length, columns: table.columns.length })}</Note>}
      <Grid key={table.name} table={table} />
    </>
  )
}

/** Only the rows in view are drawn, so the columns' widths come from the first rows. */
function Grid({ table: { name, columns, rows } }: { table: PreviewTable }): ReactNode {
  const { t } = useTranslation()
  const mark = (hidden?: boolean): ReactNode => hidden && <EyeOff size={11} aria-label={t('previews.hidden')} />
  const gridTemplateColumns = useMemo(() => {
    const measured = rows.slice(0, MEASURED_ROWS)
    const widths = columns.map((_, at) => Math.max(COLUMN.least, ...measured.map(({ cells }) => widthOf(cells[at]))))
    const numbers = String(rows.at(-1)?.number ?? 1).length + 2
    return [numbers, ...widths].map((width) => `${width + COLUMN.padding}ch`).join(' ')
  }, [columns, rows])
  return (
    <div className={styles.grid} role="table" aria-label={name} aria-rowcount={rows.length + 1} tabIndex={0}>
      <div className={styles.columns} role="row" aria-rowindex={1} style={{ gridTemplateColumns }}>
        <div role="cell" />
        {columns.map((column) => (
          <div key={column.name} role="columnheader">
            {column.name}
            {mark(column.hidden)}
          </div>
        ))}
      </div>
      <Virtualizer data={rows} itemSize={ROW_PX} startMargin={ROW_PX}>
        {({ number, hidden, cells }, index) => (
          <div key={number} role="row" aria-rowindex={index + 2} style={{ gridTemplateColumns }}>
            <div role="rowheader">
              {number}
              {mark(hidden)}
            </div>
            {columns.map((_, at) => (
              <div key={at} role="cell" data-number={NUMBER.test(cells[at] ?? '') || undefined}>
                {cells[at]}
              </div>
            ))}
          </div>
        )}
      </Virtualizer>
    </div>
  )
}

function widthOf(cell = ''): number {
  const start = cell.slice(0, COLUMN.most)
  return Math.min(COLUMN.most, start.length + (start.match(/[\u2E80-\uFFEF]/g)?.length ?? 0))
}
