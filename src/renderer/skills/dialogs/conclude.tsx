import { type ReactNode, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { InstallOutcome } from '../../../shared/contract/skill-management.ts'
import { translator } from '../../lib/language.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { toast } from '../../ui/toast.tsx'
import { review } from '../review.ts'
import { Inspector } from './inspector.tsx'

type Side = 'mine' | 'theirs'

/** Takes an install or an update through its conflicts, if it has any, and then to the agent's review. */
export async function conclude(
  outcome: InstallOutcome,
  retry: (prefer: Side) => Promise<InstallOutcome>,
): Promise<void> {
  if (outcome.proposal) {
    await review(outcome.proposal)
    return
  }
  if (outcome.conflicts.length === 0) return toast(translator.t('skillInstall.cli.upToDate'))
  const side = await openDialog<Side | undefined>((close) => <ConflictDialog {...outcome} close={close} />)
  if (side) await conclude(await retry(side), retry)
}

function ConflictDialog({ conflicts, close }: InstallOutcome & { close(side: Side | undefined): void }): ReactNode {
  const { t } = useTranslation()
  const cancel = useRef<HTMLButtonElement>(null)
  const files = conflicts.map(({ file, text }) => ({ path: file, bytes: 0, text: text ?? t('skills.conflict.whole') }))
  const footer = (
    <>
      <Button ref={cancel} onClick={() => close(undefined)}>
        {t('common.cancel')}
      </Button>
      <Button onClick={() => close('theirs')}>{t('skills.conflict.theirs')}</Button>
      <Button variant="primary" onClick={() => close('mine')}>
        {t('skills.conflict.mine')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t('skills.conflict.title')}
      footer={footer}
      initialFocus={cancel}
      onClose={() => close(undefined)}
    >
      <p className="muted">{t('skills.conflict.explain')}</p>
      <Inspector files={files} warnings={[]} />
    </Dialog>
  )
}
