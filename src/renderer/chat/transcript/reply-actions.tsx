import { RefreshCw } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Message, Reply } from '../../../shared/contract/chats.ts'
import { offerToPutBack } from '../../changes/actions.tsx'
import { ReplyEvidence } from '../../evidence/reply-evidence.tsx'
import { api } from '../../lib/api.ts'
import { attempt } from '../../lib/use-action.ts'
import { CopyButton, IconButton } from '../../ui/button.tsx'
import { RelativeTime } from '../../ui/relative-time.tsx'
import { focusComposer } from '../composer/keys.ts'
import { useAgentId } from '../header/use-agent.ts'
import { useOpenChat } from '../state/open-chat.ts'
import { answerText } from './answer-text.ts'
import { BranchSwitch, PinMessage, useIsBusy } from './message-controls.tsx'
import styles from './rows.module.css'

interface ReplyActionsProps {
  reply: Reply
  /** The answer's last text: several replies, if it was continued. */
  parts: Reply[]
  fork?: Message
}

/** Everything that can be done with an answer, under its last reply. */
export const ReplyActions = memo(function ReplyActions({ reply, parts, fork }: ReplyActionsProps): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const agentId = useAgentId()
  const busy = useIsBusy()
  async function regenerate(): Promise<void> {
    if (!(await offerToPutBack(chatId, reply.id))) return
    // This button goes with the answer.
    focusComposer()
    await api.chats.regenerate({ chatId, messageId: reply.id })
  }
  const written = parts.filter(({ content }) => content)
  return (
    <div className={styles.replyActions} role="group" aria-label={t('chat.message.replyActions')}>
      {fork && <BranchSwitch message={fork} />}
      {written.length > 0 && <CopyButton text={() => answerText(chatId, reply)} />}
      <IconButton
        small
        icon={RefreshCw}
        label={t('chat.message.regenerate')}
        disabled={busy}
        onClick={() => attempt(regenerate)}
      />
      {written.length > 0 && <PinMessage parts={written} />}
      <ReplyEvidence chatId={chatId} agentId={agentId} reply={reply} />
      <span className={styles.byline}>
        {reply.model.model} · <RelativeTime time={reply.createdAt} />
      </span>
    </div>
  )
})
