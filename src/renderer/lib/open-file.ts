import { toast } from '../ui/toast.tsx'
import { api } from './api.ts'
import { translator } from './language.ts'
import { attempt } from './use-action.ts'

/** Hands a file to the system's app, or says why its folder opens instead. */
export async function openFile(path: string): Promise<void> {
  if ((await attempt(() => api.desktop.open({ path }))) === 'revealed') toast(translator.t('previews.revealed'))
}

export function revealFile(path: string): Promise<void> {
  return attempt(() => api.desktop.reveal({ path }))
}
