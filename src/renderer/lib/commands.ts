import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import { COMMANDS, type CommandId } from '../../shared/commands.ts'
import { bridge } from './api.ts'
import { go } from './navigation.ts'

/** The command that was given and that nothing has taken yet; its screen may still be loading. */
const useGivenCommand = create<{ id?: CommandId }>(() => ({}))

const SCREEN_OF = { newChat: 'chats', newSkill: 'skills', installSkill: 'skills' } as const
const WAIT_FOR_SCREEN_MS = 2000

export function runCommand(id: CommandId): void {
  if (id in SCREEN_OF) go(SCREEN_OF[id as keyof typeof SCREEN_OF])
  else if (COMMANDS[id].menu === 'chat') go('chats')
  const given = { id }
  useGivenCommand.setState(given, true)
  setTimeout(() => {
    if (useGivenCommand.getState() === given) useGivenCommand.setState({}, true)
  }, WAIT_FOR_SCREEN_MS)
}

/** Carries out a command of `shared/commands.ts` for as long as the component is shown. */
export function useCommand(id: CommandId, run: () => void): void {
  const runLatest = useEffectEvent(run)
  useEffect(() => {
    function take(): void {
      if (useGivenCommand.getState().id !== id) return
      useGivenCommand.setState({}, true)
      runLatest()
    }
    take()
    return useGivenCommand.subscribe(take)
  }, [id])
}

/** A command's shortcut as this platform writes it. */
export function shortcutOf(id: CommandId): string | undefined {
  const command = COMMANDS[id]
  if (!('shortcut' in command)) return undefined
  return command.shortcut.replace('CmdOrCtrl+', bridge.platform === 'darwin' ? '⌘' : 'Ctrl+')
}
