import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import { COMMANDS, type CommandId } from '../../shared/commands.ts'
import type { SlashCommand } from '../../shared/contract/chats.ts'
import { bridge } from './api.ts'
import { go, type Screen, useNavigation } from './navigation.ts'

/** The command that was given and that nothing has taken yet; its screen may still be loading. */
const useGivenCommand = create<{ id?: CommandId; slash?: SlashCommand }>(() => ({}))
/** One entry for each component that is ready to carry out a command. */
const handlers = new Set<{ id: CommandId }>()

const SCREEN_OF: Partial<Record<CommandId, Screen>> = { newChat: 'chats', newSkill: 'skills', installSkill: 'skills' }
const WAIT_FOR_SCREEN_MS = 2000

const screenOf = (id: CommandId): Screen | undefined => (COMMANDS[id].menu === 'chat' ? 'chats' : SCREEN_OF[id])

/** `slash` is a slash command for the message box to take along with the focus. */
export function runCommand(id: CommandId, slash?: SlashCommand): void {
  const screen = screenOf(id)
  if (screen) go(screen)
  const given = { id, slash }
  useGivenCommand.setState(given, true)
  setTimeout(() => {
    if (useGivenCommand.getState() === given) useGivenCommand.setState({}, true)
  }, WAIT_FOR_SCREEN_MS)
}

/** Whether the command would do anything now. One that leads to another screen always does. */
export function canRun(id: CommandId): boolean {
  const screen = screenOf(id)
  return (!!screen && screen !== useNavigation.getState().screen) || [...handlers].some((handler) => handler.id === id)
}

/** Carries out a command of `shared/commands.ts` for as long as the component is shown and `enabled`. */
export function useCommand(id: CommandId, run: (slash?: SlashCommand) => void, enabled = true): void {
  const runLatest = useEffectEvent((slash?: SlashCommand) => enabled && run(slash))
  useEffect(() => {
    const handler = { id }
    if (enabled) handlers.add(handler)
    return () => void handlers.delete(handler)
  }, [id, enabled])
  useEffect(() => {
    // A disabled command is taken too, or it would run late, once it is enabled.
    function take(): void {
      const given = useGivenCommand.getState()
      if (given.id !== id) return
      useGivenCommand.setState({}, true)
      runLatest(given.slash)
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
