import { useEvent } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { toast } from '../ui/toast.tsx'
import { undoNow } from './take-back.ts'

export function offerUndo(text: string, target: { agentId: string; commit: string }, tookOneClick: boolean): void {
  toast(text, {
    id: target.commit,
    action: { label: translator.t('common.undo'), run: () => undoNow(target, { tookOneClick }) },
  })
}

/** Offers Undo for every change that no review showed: a switch, or memory that applied itself. */
export function useUndoToast(): void {
  useEvent('agents.committed', ({ agentId, commit, unreviewed }) => {
    if (unreviewed) offerUndo(translator.t('agent.applied', { summary: unreviewed }), { agentId, commit }, true)
  })
}
