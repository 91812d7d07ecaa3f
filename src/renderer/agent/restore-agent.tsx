import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgentSummary } from '../../shared/contract/agents.ts'
import type { Failure } from '../../shared/errors.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { dismissToast } from '../ui/toast.tsx'

/** Also withdraws the toast that says the agent is in the trash. */
export function restoreAgent(trashId: string): Promise<AgentSummary> {
  dismissToast(trashId)
  return api.agents.restore({ trashId })
}

/** The way out of a failure that comes of an agent being in the trash. Nothing for any other. */
export function RestoreAgent({ failure }: { failure: Failure | undefined }): ReactNode {
  const { t } = useTranslation()
  const trashId = failure?.key === 'gate.errors.inTrash' && failure.values?.trashId
  return (
    typeof trashId === 'string' && (
      <Button small onClick={() => attempt(() => restoreAgent(trashId))}>
        {t('agent.settings.restore')}
      </Button>
    )
  )
}
