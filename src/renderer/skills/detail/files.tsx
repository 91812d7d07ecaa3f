import { Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { lastPartOf } from '../../lib/paths.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Select } from '../../ui/inputs.tsx'
import { Frame, Row, Spacer, Stack } from '../../ui/layout.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { openEditor } from '../dialogs/edit-dialog.tsx'
import { FileText } from '../file-text.tsx'
import styles from '../skills.module.css'
import { CHANGES } from '../use-library.ts'
import type { SkillProps } from './skill-view.tsx'

export function Files({ skill, skillRef }: SkillProps): ReactNode {
  const { t } = useTranslation()
  const main = lastPartOf(skill.file)
  const files = [...new Set([main, ...skill.files])]
  const [chosen, setChosen] = useState(main)
  const file = files.includes(chosen) ? chosen : main
  const { data, failure, loading, reload } = useQuery(api.skills.readFile, { ...skillRef, file }, CHANGES)
  return (
    <Stack gap={8}>
      <Row>
        <Select
          className={styles.file}
          label={t('skills.file')}
          value={file}
          options={files.map((value) => ({ value, label: value }))}
          onChange={setChosen}
        />
        <span className={styles.small}>
          {t(skill.moreFiles ? 'skills.someFiles' : 'skills.fileCount', { count: files.length })}
        </span>
        <Spacer />
        {data?.text !== undefined && !loading && skill.scope !== 'builtin' && (
          <Button small icon={Pencil} onClick={() => attempt(() => openEditor(skillRef, file).then(reload))}>
            {t('skills.edit.file')}
          </Button>
        )}
      </Row>
      <FailureBanner failure={failure} />
      {data && (
        <Frame className={styles.viewer}>
          <FileText file={data} />
        </Frame>
      )}
    </Stack>
  )
}
