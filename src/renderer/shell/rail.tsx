import { AlarmClock, Blocks, Bot, type LucideIcon, MessagesSquare, Settings } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CommandId } from '../../shared/commands.ts'
import { AGENT_EVENTS } from '../agent/events.ts'
import { api } from '../lib/api.ts'
import { shortcutOf, useCommand } from '../lib/commands.ts'
import { go, type Screen, useNavigation } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { showList } from '../ui/split-view.tsx'
import styles from './shell.module.css'

export function Rail(): ReactNode {
  const { t } = useTranslation()
  const { data: agents } = useQuery(api.agents.list, undefined, AGENT_EVENTS)
  const { data: turns = [] } = useQuery(api.checkpoints.waiting, undefined, ['checkpoints.changed'])
  return (
    <nav className={styles.rail} aria-label={t('shell.navigation')}>
      <RailButton screen="chats" command="showChats" icon={MessagesSquare} />
      <RailButton screen="skills" command="showSkills" icon={Blocks} />
      <RailButton
        screen="agent"
        command="showAgent"
        icon={Bot}
        waiting={agents?.reduce((sum, agent) => sum + agent.pending, turns.length)}
      />
      <RailButton screen="routines" command="showRoutines" icon={AlarmClock} />
      <RailButton screen="settings" command="showSettings" icon={Settings} />
    </nav>
  )
}

interface RailButtonProps {
  screen: Screen
  command: CommandId
  icon: LucideIcon
  /** Changes that wait for review. */
  waiting?: number
}

function RailButton({ screen, command, icon: Icon, waiting }: RailButtonProps): ReactNode {
  const { t } = useTranslation()
  const isCurrent = useNavigation((navigation) => navigation.screen === screen)
  useCommand(command, () => go(screen))
  const label = t(`shell.screens.${screen}`)
  return (
    <button
      type="button"
      aria-label={label}
      aria-current={isCurrent ? 'page' : undefined}
      title={waiting ? t('shell.waiting', { count: waiting }) : `${label} (${shortcutOf(command)})`}
      onClick={() => (isCurrent ? showList() : go(screen))}
    >
      <span className={styles.railIcon} data-count={waiting || undefined}>
        <Icon size={19} strokeWidth={1.8} aria-hidden />
      </span>
      {label}
    </button>
  )
}
