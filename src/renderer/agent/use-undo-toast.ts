import { useTranslation } from 'react-i18next'
import { useEvent } from '../lib/api.ts'
import { toast } from '../ui/toast.tsx'
import { undoNow } from './take-back.ts'

/** Offers Undo for every change that no review showed: a switch, or memory that applied itself. */
export function useUndoToast(): void {
  const { t } = useTranslation()
  useEvent('agents.committed', ({ agentId, commit, unreviewed }) => {
    if (!unreviewed) return
    toast(unreviewed, {
      id: commit,
      action: { label: t('common.undo'), run: () => undoNow({ agentId, commit }, { tookOneClick: true }) },
    })
  })
}
