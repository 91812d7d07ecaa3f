import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { PaneHeader } from '../ui/layout.tsx'
import { SplitView } from '../ui/split-view.tsx'

export function SkillsScreen(): ReactNode {
  const { t } = useTranslation()
  return (
    <SplitView id="skills" list={<PaneHeader title={t('shell.screens.skills')} />}>
      {null}
    </SplitView>
  )
}
