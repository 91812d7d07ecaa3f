import { Blocks } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Reply } from '../../shared/contract/messages.ts'
import { describeFile, FIRST_FILE, isInPrompt } from '../agent/files/file-kinds.ts'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Segmented, Select } from '../ui/inputs.tsx'
import { Frame, Row } from '../ui/layout.tsx'
import { FactList } from '../ui/lists.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { Badge, FailureBanner } from '../ui/status.tsx'
import { OriginsView } from './origins-view.tsx'

export interface AnsweredBy {
  chatId: string
  agentId: string
  reply: Reply
}

const MAX_SEGMENTS = 5

/** What stood behind one reply: the agent's version, the skills, and where each line that it was taught came from. */
export default function WhyDialog({ agentId, reply, onClose }: AnsweredBy & { onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const commit = reply.agentCommit
  const { data: version, failure } = useQuery(api.agents.version, { agentId, commit })
  const { data: files = [] } = useQuery(api.agents.files, { agentId, commit })
  const agent = useQuery(api.agents.list, undefined).data?.find(({ id }) => id === agentId)
  const [path, setPath] = useState(FIRST_FILE)
  const taught = files.filter(isInPrompt).sort((a, b) => Number(a.includes('/')) - Number(b.includes('/')))
  const Chooser = taught.length > MAX_SEGMENTS ? Select : Segmented
  const leaveFor: typeof go = (screen, place) => {
    onClose()
    go(screen, place)
  }
  const answeredBy = version && (
    <Row wrap>
      <span className="truncate">{version.summary}</span>
      <RelativeTime className="muted" time={version.time} />
      {agent && (
        <Badge tone={agent.commit === commit ? 'accent' : 'warning'}>
          {t(agent.commit === commit ? 'agent.history.current' : 'evidence.why.changedSince')}
        </Badge>
      )}
    </Row>
  )
  const skills = (
    <Row wrap>
      {reply.skills.length === 0 && <span className="muted">{t('evidence.why.noSkills')}</span>}
      {reply.skills.map((name) => (
        <Button key={name} small icon={Blocks} onClick={() => leaveFor('skills', { name })}>
          {name}
        </Button>
      ))}
    </Row>
  )
  return (
    <Dialog size="large" title={t('evidence.why.title')} onClose={onClose}>
      <FailureBanner failure={failure} />
      <FactList
        facts={[
          [t('evidence.why.version'), answeredBy],
          [t('evidence.why.skills'), skills],
          [t('agent.settings.model'), reply.model.model],
        ]}
      />
      {version && (
        <>
          <Row gap={12}>
            <Chooser
              label={t('agent.tabs.files')}
              value={path}
              onChange={setPath}
              options={taught.map((value) => ({ value, label: describeFile(t, value).name }))}
            />
            <span className="muted truncate">{t('evidence.why.hint')}</span>
          </Row>
          <Frame>
            <OriginsView agentId={agentId} path={path} commit={commit} onLeave={onClose} />
          </Frame>
        </>
      )}
    </Dialog>
  )
}
