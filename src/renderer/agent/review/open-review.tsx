import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { onDemand } from '../../lib/on-demand.tsx'
import { attempt } from '../../lib/use-action.ts'
import { openDialog } from '../../ui/dialogs.tsx'
import { hasEdits, useEdits } from './edits.ts'

const ReviewDialog = onDemand(() => import('./review-dialog.tsx'))

interface Options {
  /** The owner made it a moment ago, so closing the dialog or the window withdraws it rather than leaving it to wait. */
  transient?: boolean
}

/** Shows a proposal for review, and resolves with whether it was applied. */
export async function openReview(id: string, options?: Options): Promise<boolean> {
  return (await statusAfterReview(id, options)) === 'applied'
}

/** Shows a proposal for review, and resolves with its status as the dialog closed. */
export async function statusAfterReview(
  id: string,
  { transient = false }: Options = {},
): Promise<Proposal['status'] | undefined> {
  const withdraw = (): Promise<unknown> => attempt(() => api.agents.reject({ id }))
  // One that is being edited stays in Waiting, where the edit can be found again.
  const onQuit = (): void => void (transient && !hasEdits(useEdits.getState()[id]) && withdraw())
  window.addEventListener('beforeunload', onQuit)
  await openDialog((close) => <ReviewDialog id={id} transient={transient} onClose={close} />)
  window.removeEventListener('beforeunload', onQuit)
  const status = (await attempt(() => api.agents.proposal({ id })))?.status
  if (transient && status === 'pending') await withdraw()
  return status
}
