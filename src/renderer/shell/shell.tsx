import type { ComponentType, ReactNode } from 'react'
import { useUndoToast } from '../agent/use-undo-toast.ts'
import { ChatScreen } from '../chat/chat-screen.tsx'
import { ChatNotices } from '../chat/notices.ts'
import { type Screen, useNavigation } from '../lib/navigation.ts'
import { onDemand } from '../lib/on-demand.tsx'
import { useSkillDrop } from '../skills/use-skill-drop.ts'
import { useFirstRun } from '../setup/open-setup.tsx'
import { OpenDialogs } from '../ui/dialogs.tsx'
import { Toasts } from '../ui/toast.tsx'
import { ErrorBoundary } from './error-boundary.tsx'
import { Rail } from './rail.tsx'
import styles from './shell.module.css'
import { useKeptFocus } from './use-kept-focus.ts'
import { useShellCommands } from './use-shell-commands.tsx'

const SCREENS: Record<Screen, ComponentType> = {
  chats: ChatScreen,
  skills: onDemand(() => import('../skills/skills-screen.tsx')),
  agent: onDemand(() => import('../agent/agent-screen.tsx')),
  routines: onDemand(() => import('../routines/routines-screen.tsx')),
  settings: onDemand(() => import('../settings/settings-screen.tsx')),
}

export function Shell(): ReactNode {
  const screen = useNavigation((navigation) => navigation.screen)
  const Current = SCREENS[screen]
  useShellCommands()
  useSkillDrop()
  useFirstRun()
  useUndoToast()
  useKeptFocus()
  return (
    <div className={styles.shell}>
      <Rail />
      <ErrorBoundary key={screen}>
        <Current />
      </ErrorBoundary>
      <ChatNotices />
      <OpenDialogs />
      <Toasts />
    </div>
  )
}
