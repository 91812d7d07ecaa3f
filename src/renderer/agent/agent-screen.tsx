import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { PaneHeader } from '../ui/layout.tsx'
import { SplitView } from '../ui/split-view.tsx'

export function AgentScreen(): ReactNode {
  const { t } = useTranslation()
  return (
    <SplitView id="agent" list={<PaneHeader title={t('shell.screens.agent')} />}>
      {null}
    </SplitView>
  )
}
