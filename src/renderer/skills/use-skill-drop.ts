import { bridge } from '../lib/api.ts'
import { runCommand } from '../lib/commands.ts'
import { droppedIn } from '../lib/dropped.ts'
import { useWindowEvent } from '../lib/hooks.ts'
import { translator } from '../lib/language.ts'
import { useNavigation } from '../lib/navigation.ts'
import { toast } from '../ui/toast.tsx'

let droppedPath: string | undefined

/** The path that led to the Install command, if a drop did. */
export function takeDropped(): string | undefined {
  const path = droppedPath
  droppedPath = undefined
  return path
}

/** Offers to install from a zip dropped anywhere in the window, and from a folder dropped on the Skills screen. */
export function useSkillDrop(): void {
  function allow(event: DragEvent): void {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault()
  }
  function take(event: DragEvent): void {
    allow(event)
    const anyFile = useNavigation.getState().screen === 'skills'
    const dropped = event.dataTransfer ? droppedIn(event.dataTransfer) : []
    const [file, ...others] = dropped.filter(({ kind }) => anyFile || kind === 'archive').map(({ file }) => file)
    if (!file) return
    if (others.length > 0) toast(translator.t('skills.install.oneAtATime', { name: file.name }))
    droppedPath = bridge.pathOf(file)
    runCommand('installSkill')
  }
  useWindowEvent('dragover', allow)
  useWindowEvent('drop', take)
}
