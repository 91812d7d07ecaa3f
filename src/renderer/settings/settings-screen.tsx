import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { PaneHeader } from '../ui/layout.tsx'
import { SplitView } from '../ui/split-view.tsx'

export function SettingsScreen(): ReactNode {
  const { t } = useTranslation()
  return (
    <SplitView id="settings" list={<PaneHeader title={t('shell.screens.settings')} />}>
      {null}
    </SplitView>
  )
}
