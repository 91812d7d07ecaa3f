import { FileQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { SkillFileView } from '../../shared/contract/skill-management.ts'
import { Editor } from '../ui/editor.tsx'
import { EmptyState } from '../ui/status.tsx'

/** A file's full text, as it is written. */
export function FileText({ file }: { file: SkillFileView }): ReactNode {
  const { t } = useTranslation()
  if (file.text === undefined) return <EmptyState icon={FileQuestion} title={t('skillCode.notText')} />
  return <Editor label={file.path} path={file.path} value={file.text} />
}
