import { FolderPlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Rule } from '../../shared/contract/tools.ts'
import { groupNameOf } from '../../shared/rule-text.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Section, SettingRow } from '../ui/layout.tsx'
import { RemoveButton, Rows } from '../ui/lists.tsx'
import { Badge, FailureBanner } from '../ui/status.tsx'
import { Literal } from './literal.tsx'

export function RuleSections({ agentId }: { agentId: string }): ReactNode {
  const { t } = useTranslation()
  const { data: rules, failure } = useQuery(api.tools.rules, { agentId }, ['agents.committed'])
  const row = (rule: Rule, index: number): ReactNode => <RuleRow key={index} agentId={agentId} rule={rule} />
  async function trustFolder(): Promise<void> {
    const folder = await api.desktop.pickFolder()
    if (folder) await api.tools.setFolderTrust({ agentId, folder, trusted: true })
  }
  const trust = (
    <Button icon={FolderPlus} onClick={() => attempt(trustFolder)}>
      {t('tools.settings.trustFolder')}
    </Button>
  )
  return (
    <>
      <FailureBanner failure={failure} />
      <Section title={t('tools.settings.folders')} hint={t('tools.settings.foldersHint')} action={trust}>
        <Rows empty={t('tools.settings.noFolders')}>
          {rules?.filter(({ kind }) => kind === 'trusted_folders').map(row)}
        </Rows>
      </Section>
      <Section title={t('tools.settings.rules')} hint={t('tools.settings.rulesHint')}>
        <Rows empty={t('tools.settings.noRules')}>
          {rules?.filter(({ kind }) => kind !== 'trusted_folders').map(row)}
        </Rows>
      </Section>
    </>
  )
}

function RuleRow({ agentId, rule }: { agentId: string; rule: Rule }): ReactNode {
  const { t } = useTranslation()
  const { kind, value, folder } = rule
  const group = groupNameOf(rule)
  return (
    <SettingRow
      title={group ? t(group) : <Literal>{value}</Literal>}
      hint={folder && t('tools.settings.inFolder', { folder })}
    >
      {kind !== 'trusted_folders' && (
        <Badge tone={kind === 'unsandboxed' ? 'warning' : 'neutral'}>{t(`tools.settings.kinds.${kind}`)}</Badge>
      )}
      <RemoveButton name={value} remove={() => api.tools.removeRule({ agentId, rule })} />
    </SettingRow>
  )
}
