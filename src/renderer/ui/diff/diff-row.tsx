import { FileText, UnfoldVertical } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { visibleText } from '../../../shared/hidden-characters.ts'
import { Spacer } from '../layout.tsx'
import { Badge } from '../status.tsx'
import styles from './diff.module.css'
import { LineCounts } from './line-counts.tsx'
import type { Line } from './lines.ts'
import { piecesOf } from './pieces.ts'
import type { ComparedFile, Row } from './rows.ts'

export function DiffRow({ row, reveal }: { row: Row; reveal(lines: Line[]): void }): ReactNode {
  const { t } = useTranslation()
  switch (row.kind) {
    case 'file':
      return <FileHeading file={row.file} />
    case 'note':
      return (
        <p className={styles.note}>{t(`agent.diff.${row.omitted?.why ?? 'noLines'}`, { bytes: row.omitted?.bytes })}</p>
      )
    case 'line':
      return <LineText line={row.line} number={row.line.after ?? row.line.before} />
    case 'pair':
      return (
        <div className={styles.pair}>
          <LineText line={row.left} number={row.left?.before} />
          <LineText line={row.right} number={row.right?.after} />
        </div>
      )
    case 'gap':
      if (row.reveals.length === 0)
        return <p className={styles.gap}>{t('agent.diff.unchanged', { count: row.count })}</p>
      return (
        <button type="button" className={styles.gap} onClick={() => reveal(row.reveals)}>
          <UnfoldVertical size={13} aria-hidden />
          {t('agent.diff.unchanged', { count: row.count })}
        </button>
      )
  }
}

function FileHeading({ file }: { file: ComparedFile }): ReactNode {
  const { t } = useTranslation()
  return (
    <div className={styles.file}>
      <FileText size={14} className="muted" aria-hidden />
      <strong>{visibleText(file.path)}</strong>
      {file.status !== 'modified' && (
        <Badge tone={file.status === 'added' ? 'success' : 'danger'}>{t(`agent.diff.${file.status}`)}</Badge>
      )}
      {file.executable !== undefined && (
        <Badge tone="warning">{t(file.executable ? 'agent.diff.executable' : 'agent.diff.notExecutable')}</Badge>
      )}
      <Spacer />
      <LineCounts added={file.linesAdded} removed={file.linesRemoved} />
    </div>
  )
}

const SIGNS = { same: '', removed: '−', added: '+' }
const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const

function LineText({ line, number }: { line: Line | undefined; number: number | undefined }): ReactNode {
  const { t } = useTranslation()
  if (!line) return <div className={styles.blank} />
  const Text = TAGS[line.kind]
  return (
    <div className={styles.line} data-kind={line.kind} data-number={number} data-sign={SIGNS[line.kind]}>
      <Text className={styles.text}>
        {piecesOf(line).map(({ text, changed, hidden }, index) => {
          const Piece = changed ? 'mark' : Fragment
          const content = hidden ? (
            <span className={styles.hidden} title={t('agent.diff.hidden')}>
              {text}
            </span>
          ) : (
            text
          )
          return <Piece key={index}>{content}</Piece>
        })}
      </Text>
    </div>
  )
}
