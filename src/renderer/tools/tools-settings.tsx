import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../lib/api.ts'
import { go, usePlace } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'
import { useChatViewpoint } from '../skills/viewpoint.ts'
import { Select } from '../ui/inputs.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import { McpSection } from './mcp-section.tsx'
import { RuleSections } from './rule-sections.tsx'
import { SandboxSection } from './sandbox-section.tsx'
import { SearchSection } from './search-section.tsx'

/** What tools may do: the sections of one page of Settings. */
export function ToolsSettings(): ReactNode {
  const { t } = useTranslation()
  const { data: agents = [], failure } = useQuery(api.agents.list, undefined, ['agents.listChanged'])
  const [chosen, choose] = useState(usePlace('settings').agentId)
  // The agent that a link asked for holds for this visit only.
  useEffect(() => go('settings', { section: 'tools' }), [])
  const ofChat = useChatViewpoint()?.agentId
  const wanted = chosen ?? ofChat
  const agentId = wanted && (agents.find(({ id }) => id === wanted) ?? agents[0])?.id
  return (
    <>
      <SandboxSection />
      <SearchSection />
      <FailureBanner failure={failure} />
      {agentId && agents.length > 1 && (
        <Section title={t('tools.settings.perAgent')}>
          <Card>
            <SettingRow title={t('tools.settings.agent')} hint={t('tools.settings.agentHint')}>
              <Select
                label={t('tools.settings.agent')}
                value={agentId}
                onChange={choose}
                options={agents.map(({ id, name }) => ({ value: id, label: name }))}
              />
            </SettingRow>
          </Card>
        </Section>
      )}
      {agentId && <RuleSections agentId={agentId} />}
      {agentId && <McpSection agentId={agentId} />}
    </>
  )
}
