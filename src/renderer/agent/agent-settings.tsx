import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { DEFAULT_AGENT, EFFORTS } from '../../shared/contract/names.ts'
import { api } from '../lib/api.ts'
import { go } from '../lib/navigation.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { ModelPicker } from '../settings/model-picker.tsx'
import { askText } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Select } from '../ui/inputs.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { toast } from '../ui/toast.tsx'
import { AGENT_EVENTS } from './events.ts'
import { restoreAgent } from './restore-agent.tsx'

export function AgentSettings({ agentId, onClose }: { agentId: string; onClose(): void }): ReactNode {
  const { t } = useTranslation()
  const agent = useQuery(api.agents.list, undefined, AGENT_EVENTS).data?.find(({ id }) => id === agentId)
  const { data: trash = [] } = useQuery(api.agents.trash, undefined, AGENT_EVENTS)
  if (!agent) return null

  function showAgent({ id }: { id: string }): void {
    onClose()
    go('agent', { agentId: id })
  }
  const restore = (trashId: string): Promise<unknown> => attempt(() => restoreAgent(trashId).then(showAgent))
  const askName = (action: string, initial: string, submit: (name: string) => Promise<unknown>): Promise<void> =>
    askText({ title: action, label: t('agent.agents.name'), action, initial, submit })
  const duplicate = (): Promise<void> =>
    askName(t('agent.settings.duplicate'), t('agent.settings.copyName', { name: agent.name }), (name) =>
      api.agents.duplicate({ agentId, name }).then(showAgent),
    )
  const remove = async (): Promise<void> => {
    const { trashId } = await api.agents.delete({ agentId })
    showAgent({ id: DEFAULT_AGENT })
    toast(t('agent.settings.deleted', { name: agent.name }), {
      id: trashId,
      action: { label: t('common.undo'), run: () => restore(trashId) },
    })
  }

  return (
    <Dialog size="medium" title={t('agent.settings.title')} onClose={onClose}>
      <Card>
        <SettingRow title={t('agent.agents.name')} hint={agent.name}>
          <Button
            onClick={() => askName(t('common.rename'), agent.name, (name) => api.agents.rename({ agentId, name }))}
          >
            {t('common.rename')}
          </Button>
        </SettingRow>
        <SettingRow title={t('agent.settings.model')} hint={t('agent.settings.modelHint')}>
          {agent.model && (
            <Button variant="quiet" onClick={() => attempt(() => api.agents.setModel({ agentId, model: null }))}>
              {t('agent.settings.useDefault')}
            </Button>
          )}
          <ModelPicker
            variant="default"
            value={agent.model}
            onChange={(model) => attempt(() => api.agents.setModel({ agentId, model }))}
          />
        </SettingRow>
        <SettingRow title={t('models.effort.label')} hint={t('models.effort.hint')}>
          <Select
            label={t('models.effort.label')}
            value={agent.effort ?? 'usual'}
            options={(['usual', ...EFFORTS] as const).map((value) => ({ value, label: t(`models.effort.${value}`) }))}
            onChange={(chosen) =>
              attempt(() => api.agents.setEffort({ agentId, effort: chosen === 'usual' ? null : chosen }))
            }
          />
        </SettingRow>
        <SettingRow title={t('agent.settings.folder')} hint={agent.dir}>
          <Button onClick={() => attempt(() => api.desktop.open({ path: agent.dir }))}>{t('common.open')}</Button>
        </SettingRow>
      </Card>
      <Card>
        <SettingRow title={t('agent.settings.copy')} hint={t('agent.settings.copyHint')}>
          <Button onClick={duplicate}>{t('agent.settings.duplicate')}</Button>
        </SettingRow>
        {agentId !== DEFAULT_AGENT && (
          <SettingRow title={t('agent.settings.delete')} hint={t('agent.settings.deleteHint')}>
            <Button onClick={() => attempt(remove)}>{t('common.delete')}</Button>
          </SettingRow>
        )}
      </Card>
      {trash.length > 0 && (
        <Section title={t('agent.settings.trash')}>
          <Card>
            {trash.map(({ trashId, name, deletedAt }) => (
              <SettingRow key={trashId} title={name} hint={<RelativeTime time={deletedAt} />}>
                <Button onClick={() => restore(trashId)}>{t('agent.settings.restore')}</Button>
              </SettingRow>
            ))}
          </Card>
        </Section>
      )}
    </Dialog>
  )
}
