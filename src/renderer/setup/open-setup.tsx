import { useEffect } from 'react'
import type { ProviderDraft } from '../../shared/contract/models.ts'
import { outcomeOf } from '../../shared/errors.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { openDialog } from '../ui/dialogs.tsx'

export interface SetupOptions {
  firstRun?: boolean
  /** Goes straight to the models that run on this computer. */
  local?: boolean
  /** The provider to change. Without one, the user picks a new one. */
  editing?: ProviderDraft & { hasKey: boolean }
}

/** Leads the user to a working model. Resolves when the dialog closes. */
export async function openSetup(options: SetupOptions = {}): Promise<void> {
  const { SetupDialog } = await import('./setup-dialog.tsx')
  await openDialog((close) => <SetupDialog {...options} close={close} />)
}

/** Offers the set-up once, unless a model works already. */
export function useFirstRun(): void {
  useEffect(() => {
    async function offer(): Promise<void> {
      // Settings that cannot be read are reported where they are used.
      const known = await outcomeOf(() => Promise.all([api.settings.get(), api.models.overview()]))
      if (!known.ok || known.value[0].setupDone || known.value[1].defaultModel) return
      await openSetup({ firstRun: true })
      await api.settings.update({ setupDone: true })
    }
    void attempt(offer)
  }, [])
}
