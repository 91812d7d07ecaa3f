import { type ReactNode, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { CodeReview } from '../../../shared/contract/skill-management.ts'
import { api } from '../../lib/api.ts'
import { useSay } from '../../lib/language.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Banner, FailureBanner } from '../../ui/status.tsx'
import { toast } from '../../ui/toast.tsx'
import { Needs } from '../needs.tsx'
import type { SkillRef } from '../viewpoint.ts'
import { Inspector } from './inspector.tsx'

/** The review is read once and never refreshed, so that what is trusted is what was shown. */
export async function openTrust(skill: SkillRef): Promise<void> {
  const review = await api.skills.reviewCode(skill)
  await openDialog((close) => <TrustDialog skill={skill} review={review} close={close} />)
}

function TrustDialog({ skill, review, close }: { skill: SkillRef; review: CodeReview; close(): void }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { run, busy, failure } = useAction()
  const { data: sandbox } = useQuery(api.tools.sandboxStatus, {})
  const cancel = useRef<HTMLButtonElement>(null)

  async function trust(): Promise<void> {
    const { problem } = await api.skills.trust({ ...skill, hash: review.hash })
    if (problem) toast(say(problem), { tone: 'danger' })
    close()
  }

  const footer = (
    <>
      <Button ref={cancel} onClick={close}>
        {t('common.cancel')}
      </Button>
      <Button variant="primary" busy={busy} onClick={() => run(trust)}>
        {t('skills.trust.confirm')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t('skills.trust.title', { name: review.name })}
      footer={footer}
      initialFocus={cancel}
      onClose={close}
    >
      <p className="muted">{t(review.state === 'changed' ? 'skills.trust.explainChanged' : 'skills.trust.explain')}</p>
      <Needs {...review} />
      {sandbox?.available === false && <Banner tone="warning">{t('skillCode.noSandbox')}</Banner>}
      <Inspector {...review} />
      {review.packageFiles > 0 && (
        <p className="muted">{t('skillCode.packageFiles', { count: review.packageFiles })}</p>
      )}
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
