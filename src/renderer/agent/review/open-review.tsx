import { api } from '../../lib/api.ts'
import { onDemand } from '../../lib/on-demand.tsx'
import { attempt } from '../../lib/use-action.ts'
import { openDialog } from '../../ui/dialogs.tsx'

const ReviewDialog = onDemand(() => import('./review-dialog.tsx'))

/**
 * Shows a proposal for review, and resolves with whether it was applied. A `transient` one was made by the owner a
 * moment ago, so closing the dialog withdraws it rather than leaving it to wait.
 */
export async function openReview(id: string, { transient = false }: { transient?: boolean } = {}): Promise<boolean> {
  await openDialog((close) => <ReviewDialog id={id} transient={transient} onClose={close} />)
  const status = (await attempt(() => api.agents.proposal({ id })))?.status
  if (transient && status === 'pending') await attempt(() => api.agents.reject({ id }))
  return status === 'applied'
}
