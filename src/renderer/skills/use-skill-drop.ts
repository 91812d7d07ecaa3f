import { useEffect } from 'react'
import { create } from 'zustand'
import { bridge } from '../lib/api.ts'
import { runCommand } from '../lib/commands.ts'
import { droppedIn } from '../lib/dropped.ts'
import { translator } from '../lib/language.ts'
import { useNavigation } from '../lib/navigation.ts'
import { toast } from '../ui/toast.tsx'

const useDropped = create<{ path?: string }>(() => ({}))

/** The path that led to the Install command, if a drop did. */
export function takeDropped(): string | undefined {
  const { path } = useDropped.getState()
  useDropped.setState({ path: undefined })
  return path
}

/** Offers to install from a zip dropped anywhere in the window, and from a folder dropped on the Skills screen. */
export function useSkillDrop(): void {
  useEffect(() => {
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
      useDropped.setState({ path: bridge.pathOf(file) })
      runCommand('installSkill')
    }
    window.addEventListener('dragover', allow)
    window.addEventListener('drop', take)
    return () => {
      window.removeEventListener('dragover', allow)
      window.removeEventListener('drop', take)
    }
  }, [])
}
