import { AlarmClock, Blocks, Bot, Command, type LucideIcon, MessagesSquare, Settings } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CommandId } from '../../shared/commands.ts'
import { AGENT_EVENTS } from '../agent/events.ts'
import { api } from '../lib/api.ts'
import { runCommand, shortcutOf, useCommand } from '../lib/commands.ts'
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
      <ScreenButton screen="chats" command="showChats" icon={MessagesSquare} />
      <ScreenButton screen="skills" command="showSkills" icon={Blocks} />
      <ScreenButton
        screen="agent"
        command="showAgent"
        icon={Bot}
        waiting={agents?.reduce((sum, agent) => sum + agent.pending, turns.length)}
      />
      <ScreenButton screen="routines" command="showRoutines" icon={AlarmClock} />
      <RailButton
        className={styles.railEnd}
        icon={Command}
        label={t('shell.palette.title')}
        command="palette"
        onClick={() => runCommand('palette')}
      />
      <ScreenButton screen="settings" command="showSettings" icon={Settings} />
    </nav>
  )
}

interface RailItem {
  command: CommandId
  icon: LucideIcon
  /** Changes that wait for review. */
  waiting?: number
}

function ScreenButton({ screen, ...item }: RailItem & { screen: Screen }): ReactNode {
  const { t } = useTranslation()
  const isCurrent = useNavigation((navigation) => navigation.screen === screen)
  useCommand(item.command, () => go(screen))
  return (
    <RailButton
      {...item}
      label={t(`shell.screens.${screen}`)}
      aria-current={isCurrent ? 'page' : undefined}
      onClick={() => (isCurrent ? showList() : go(screen))}
    />
  )
}

type RailButtonProps = RailItem & ComponentProps<'button'> & { label: string }

function RailButton({ command, icon: Icon, waiting, label, ...rest }: RailButtonProps): ReactNode {
  const { t } = useTranslation()
  const title = waiting ? t('shell.waiting', { count: waiting }) : `${label} (${shortcutOf(command)})`
  return (
    <button type="button" aria-label={label} title={title} {...rest}>
      <span className={styles.railIcon} data-count={waiting || undefined}>
        <Icon size={19} strokeWidth={1.8} aria-hidden />
      </span>
      {label}
    </button>
  )
}
