import { useEffect } from 'react'
import { tinykeys } from 'tinykeys'
import { COMMAND_LIST, type CommandId } from '../../shared/commands.ts'
import { bridge, useEvent } from '../lib/api.ts'
import { runCommand, useCommand } from '../lib/commands.ts'
import { go } from '../lib/navigation.ts'
import { openDialog } from '../ui/dialogs.tsx'
import { Palette, type PaletteEntry } from './palette.tsx'

/** A modal dialog has the window to itself. */
function runUnlessBusy(id: CommandId): void {
  if (!document.querySelector('[data-modal]')) runCommand(id)
}

/** Takes commands from the keyboard, the native menu and the palette. */
export function useShellCommands(): void {
  useEvent('desktop.command', runUnlessBusy)
  useEvent('desktop.openChat', ({ chatId }) => go('chats', { chatId }))
  useEffect(() => bridge.ready(), [])
  useCommand('palette', () => {
    void openDialog<PaletteEntry | undefined>((close) => <Palette close={close} />).then(
      (chosen) => chosen && setTimeout(runCommand, 0, chosen.id, chosen.slash),
    )
  })
  useEffect(() => {
    const bindings = COMMAND_LIST.flatMap(({ id, shortcut }) => {
      function press(event: KeyboardEvent): void {
        // Or the native menu would run it a second time.
        event.preventDefault()
        runUnlessBusy(id)
      }
      return shortcut ? [[shortcut.replace('CmdOrCtrl', '$mod'), press] as const] : []
    })
    return tinykeys(window, Object.fromEntries(bindings), { ignore: (event) => event.isComposing })
  }, [])
}
