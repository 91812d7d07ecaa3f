import { Plug, ShieldCheck, ShieldQuestionMark } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ToolCard } from '../../../shared/contract/tools.ts'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Badge, Banner } from '../../ui/status.tsx'
import { useView } from '../state/open-chat.ts'

/** Lets the user read and trust a skill's code without leaving the chat. */
export function TrustOffer({ card, text }: { card: ToolCard & { kind: 'trust' }; text: string }): ReactNode {
  const { t } = useTranslation()
  const ref = { agentId: card.agentId, cwd: card.cwd, skill: card.path }
  const { data: skill } = useQuery(api.skills.get, ref, ['skills.trustChanged', 'chats.ended'])
  const review = async (): Promise<void> => (await import('../../skills/dialogs/trust-dialog.tsx')).openTrust(ref)
  const action = skill?.trusted ? (
    <Badge tone="success" icon={ShieldCheck}>
      {t('plugins.trust.trusted')}
    </Badge>
  ) : (
    skill && (
      <Button small onClick={() => attempt(review)}>
        {t('skills.trust.review')}
      </Button>
    )
  )
  return (
    <Banner tone={skill?.trusted === false ? 'warning' : 'neutral'} icon={ShieldQuestionMark} action={action}>
      {text}
    </Banner>
  )
}

export function ServersOffer({ chatId, names }: ToolCard & { kind: 'project-servers' }): ReactNode {
  const { t } = useTranslation()
  // The proposal's own card takes over from there.
  const isProposed = useView(({ messages }) =>
    messages.some((message) => 'phrase' in message && message.phrase?.key === 'plugins.project.proposed'),
  )
  const action = !isProposed && (
    <Button small onClick={() => attempt(() => api.chats.run({ chatId, text: '/project-servers' }))}>
      {t('plugins.project.review')}
    </Button>
  )
  return (
    <Banner icon={Plug} action={action}>
      {t('plugins.project.offerShort', { names })}
    </Banner>
  )
}
