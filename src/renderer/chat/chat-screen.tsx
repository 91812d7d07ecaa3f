import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { PaneHeader } from '../ui/layout.tsx'
import { SplitView } from '../ui/split-view.tsx'

export function ChatScreen(): ReactNode {
  const { t } = useTranslation()
  return (
    <SplitView id="chats" list={<PaneHeader title={t('shell.screens.chats')} />}>
      {null}
    </SplitView>
  )
}
