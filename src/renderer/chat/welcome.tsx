import { Blocks, FolderOpen, GraduationCap, type LucideIcon, MessageCircle, Plug } from 'lucide-react'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { useTranslation } from 'react-i18next'
import { runCommand } from '../lib/commands.ts'
import { useModels } from '../settings/use-models.ts'
import { openSetup } from '../setup/open-setup.tsx'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/status.tsx'
import styles from './chat.module.css'
import { focusComposer } from './composer/keys.ts'
import { useAgents } from './header/use-agent.ts'
import { useOpenChat, useView } from './state/open-chat.ts'

/** An empty chat: the three things that are worth knowing first. */
export function Welcome(): ReactNode {
  const { t } = useTranslation()
  const { draft } = useOpenChat()
  const models = useModels()
  const { agent } = useAgents()
  const chosen = useView(({ chat }) => chat?.model) ?? agent?.model

  if (models.loading) return null
  if (models.data && !models.data.defaultModel && !chosen) {
    const setUp = (
      <Button variant="primary" onClick={() => openSetup()}>
        {t('chat.noModel.action')}
      </Button>
    )
    return (
      <EmptyState icon={Plug} title={t('chat.noModel.title')} action={setUp}>
        {t('chat.noModel.hint')}
      </EmptyState>
    )
  }

  function begin(text: string): void {
    if (!draft.store.getState().text) flushSync(() => draft.change({ text }))
    focusComposer()
  }

  const starts = (
    <div className={styles.starts}>
      <Start name="folder" icon={FolderOpen} onClick={() => runCommand('chooseFolder')} />
      <Start name="skill" icon={Blocks} onClick={() => begin('/use ')} />
      <Start name="teach" icon={GraduationCap} onClick={() => begin(t('chat.welcome.teach.example'))} />
    </div>
  )
  return <EmptyState icon={MessageCircle} title={t('chat.welcome.title')} action={starts} />
}

interface StartProps {
  name: 'folder' | 'skill' | 'teach'
  icon: LucideIcon
  onClick(): void
}

function Start({ name, icon: Icon, onClick }: StartProps): ReactNode {
  const { t } = useTranslation()
  return (
    <button type="button" onClick={onClick}>
      <Icon size={17} aria-hidden />
      <strong>{t(`chat.welcome.${name}.title`)}</strong>
      <small>{t(`chat.welcome.${name}.hint`)}</small>
    </button>
  )
}
