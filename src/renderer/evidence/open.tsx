import type { Check } from '../../shared/contract/evidence.ts'
import { onDemand } from '../lib/on-demand.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import type { Suspect } from './bisect-dialog.tsx'
import type { AnsweredBy } from './why-dialog.tsx'

const BisectDialog = onDemand(() => import('./bisect-dialog.tsx'))
const CheckDialog = onDemand(() => import('./check-dialog.tsx'))
const ImportDialog = onDemand(() => import('./import-dialog.tsx'))
const WhyDialog = onDemand(() => import('./why-dialog.tsx'))

/** Offers to save a check that starts out as this one. */
export const openCheckDialog = ({ agentId, ...check }: Check & { agentId: string }): Promise<void> =>
  openDialog((close) => <CheckDialog agentId={agentId} draft={check} onClose={close} />)

export const openBisect = (suspect: Suspect): Promise<void> =>
  openDialog((close) => <BisectDialog suspect={suspect} onClose={close} />)

export const openWhy = (answer: AnsweredBy): Promise<void> =>
  openDialog((close) => <WhyDialog {...answer} onClose={close} />)

export const openImport = (): Promise<void> => openDialog((close) => <ImportDialog onClose={close} />)
