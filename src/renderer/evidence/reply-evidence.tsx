import { CircleHelp, ListChecks, ThumbsDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { agentOfVersion } from '../../shared/agent-of-version.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { IconButton } from '../ui/button.tsx'
import { openBisect, openCheckDialog, openWhy } from './open.tsx'
import type { AnsweredBy } from './why-dialog.tsx'

/** The buttons under a reply that ask where it came from, keep it as a check, or look for what spoilt it. */
export function ReplyEvidence({ chatId, agentId, reply }: AnsweredBy): ReactNode {
  const { t } = useTranslation()
  const message = { chatId, messageId: reply.id }
  const withAuthor = (open: (author: string) => unknown) => () =>
    attempt(async () => open(await agentOfVersion(api, reply.agentCommit, agentId)))
  async function saveCheck(): Promise<void> {
    // A check needs no version, so the chat's present agent will do.
    const author = await agentOfVersion(api, reply.agentCommit, agentId).catch(() => agentId)
    return openCheckDialog({ agentId: author, ...(await api.evidence.draftCheck(message)) })
  }
  // No version of this agent wrote an imported reply.
  if (!reply.agentCommit) return null
  return (
    <>
      <IconButton
        small
        icon={CircleHelp}
        label={t('evidence.why.title')}
        onClick={withAuthor((author) => openWhy({ chatId, agentId: author, reply }))}
      />
      <IconButton small icon={ListChecks} label={t('evidence.checks.save')} onClick={() => attempt(saveCheck)} />
      <IconButton
        small
        icon={ThumbsDown}
        label={t('evidence.wrong.title')}
        onClick={withAuthor((author) => openBisect({ agentId: author, ...message }))}
      />
    </>
  )
}
