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
  skills: onDemand(async () => ({ default: (await import('../skills/skills-screen.tsx')).SkillsScreen })),
  agent: onDemand(async () => ({ default: (await import('../agent/agent-screen.tsx')).AgentScreen })),
  routines: onDemand(async () => ({ default: (await import('../routines/routines-screen.tsx')).RoutinesScreen })),
  settings: onDemand(async () => ({ default: (await import('../settings/settings-screen.tsx')).SettingsScreen })),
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
