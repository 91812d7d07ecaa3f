import { MessageSquare, ShieldAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Proposal, Risk, Version } from '../../shared/contract/agents.ts'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { attempt } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { Badge } from '../ui/status.tsx'

const TONES = { low: 'success', medium: 'warning', high: 'danger' } as const

export function RiskBadge({ risk }: { risk: Risk }): ReactNode {
  const { t } = useTranslation()
  return (
    <Badge tone={TONES[risk]} icon={risk === 'high' ? ShieldAlert : undefined}>
      {t(`agent.risk.${risk}`)}
    </Badge>
  )
}

/** Who made a change, and when. */
export function Byline({ of, withRisk }: { of: Version | Proposal; withRisk?: boolean }): ReactNode {
  const { t } = useTranslation()
  const isVersion = 'summary' in of
  const role = !isVersion && of.kind === 'outside' ? 'outside' : of.proposedBy
  return (
    <small className="muted truncate">
      {role ? t(`agent.by.${role}`) : isVersion && of.author} ·{' '}
      <RelativeTime time={isVersion ? of.time : of.createdAt} />
      {withRisk && of.risk && (
        <>
          {' · '}
          <span data-tone={of.risk === 'high' ? 'danger' : 'neutral'} style={{ color: 'var(--tone)' }}>
            {t(`agent.risk.${of.risk}`)}
          </span>
        </>
      )}
    </small>
  )
}

interface ChatLinkProps {
  to: { chatId?: string; messageId?: number }
  /** Closes the dialog that would cover the chat. */
  onLeave?(): void
}

export async function showInChat({ chatId = '', messageId }: ChatLinkProps['to'], onLeave?: () => void): Promise<void> {
  await attempt(async () => {
    await (messageId === undefined ? api.chats.get({ chatId }) : api.chats.switchBranch({ chatId, messageId }))
    onLeave?.()
    go('chats', { chatId, messageId })
  })
}

export function ChatLink({ to, onLeave }: ChatLinkProps): ReactNode {
  const { t } = useTranslation()
  if (!to.chatId) return null
  return (
    <Button small icon={MessageSquare} onClick={() => showInChat(to, onLeave)}>
      {t('agent.openChat')}
    </Button>
  )
}
