import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { SkillFileView, SkillWarning } from '../../../shared/contract/skill-management.ts'
import { useSay } from '../../lib/language.ts'
import { Select } from '../../ui/inputs.tsx'
import { Frame, Row, Stack } from '../../ui/layout.tsx'
import { Banner } from '../../ui/status.tsx'
import { FileText } from '../file-text.tsx'
import styles from './dialogs.module.css'

interface InspectorProps {
  files: (SkillFileView & { changed?: boolean })[]
  warnings: SkillWarning[]
}

/** The files of a skill that is about to be let in, and what to look out for in them. */
export function Inspector({ files, warnings }: InspectorProps): ReactNode {
  const { t } = useTranslation()
  const [path, setPath] = useState(files.find(({ changed }) => changed)?.path)
  const file = files.find((candidate) => candidate.path === path) ?? files[0]
  const options = files.map(({ path: value, changed }) => ({
    value,
    label: changed ? `${value} (${t('skillCode.fileChanged')})` : value,
  }))
  return (
    <Stack gap={8} className={styles.fill}>
      <Warnings warnings={warnings} />
      {file && (
        <>
          <Row>
            <Select
              label={t('skills.file')}
              value={file.path}
              options={options}
              onChange={setPath}
              className={styles.file}
            />
            <span className="muted">{t('skills.fileCount', { count: files.length })}</span>
          </Row>
          <Frame>
            <FileText file={file} />
          </Frame>
        </>
      )}
    </Stack>
  )
}

function Warnings({ warnings }: { warnings: SkillWarning[] }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  if (warnings.length === 0) return null
  return (
    <Banner tone="warning">
      <ul className={styles.warnings} tabIndex={0} aria-label={t('skills.warnings')}>
        {warnings.map(({ kind, file, line, message, excerpt }) => (
          <li key={`${kind} ${file} ${line}`}>
            <strong>{say(message)}</strong> · {line ? `${file}:${line}` : file}
            {excerpt && <code className="truncate">{excerpt}</code>}
          </li>
        ))}
      </ul>
    </Banner>
  )
}
