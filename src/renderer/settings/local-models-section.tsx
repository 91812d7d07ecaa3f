import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { LocalModel } from '../../shared/contract/local-models.ts'
import { stateText } from '../../shared/local-model-text.ts'
import { sizeText } from '../../shared/quantities.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { DownloadBar } from '../setup/download-bar.tsx'
import { HubChoice } from '../setup/hub-choice.tsx'
import { openSetup } from '../setup/open-setup.tsx'
import { downloadModel, useLocalModels } from '../setup/use-local-models.ts'
import { confirmRemoval } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { SwitchRow } from '../ui/inputs.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { RemoveButton, Rows } from '../ui/lists.tsx'
import { Badge, FailureBanner } from '../ui/status.tsx'

export const isOnThisComputer = ({ source, state }: LocalModel): boolean => source !== 'listed' || state !== 'absent'

export function LocalModelsSection(): ReactNode {
  const { t } = useTranslation()
  const { data, failure } = useLocalModels()
  if (!data) return <FailureBanner failure={failure} />
  const models = data.models.filter(isOnThisComputer)
  const add = (
    <Button icon={Plus} onClick={() => void openSetup({ local: true })}>
      {t('localModels.add')}
    </Button>
  )
  return (
    <Section title={t('localModels.section')} action={add}>
      <Rows empty={t('localModels.none')}>
        {models.map((model) => (
          <ModelRow key={model.name} model={model} />
        ))}
      </Rows>
      {models.length > 0 && (
        <Card>
          <SettingRow
            title={t('localModels.hub')}
            hint={t(data.hubFromEnvironment ? 'localModels.hubFixed' : 'localModels.hubHint')}
          >
            <HubChoice overview={data} />
          </SettingRow>
          <SwitchRow
            label={t('localModels.gpu')}
            hint={t('localModels.gpuHint')}
            value={data.useGpu}
            onChange={(useGpu) => void attempt(() => api.localModels.configure({ useGpu }))}
          />
        </Card>
      )}
    </Section>
  )
}

function ModelRow({ model }: { model: LocalModel }): ReactNode {
  const { t } = useTranslation()
  const { name, title, source, state } = model

  async function remove(): Promise<void> {
    const body =
      source === 'file'
        ? t('localModels.forgetBody')
        : t('localModels.removeBody', { size: sizeText(model.receivedBytes) })
    if (await confirmRemoval(title, body)) await api.localModels.remove({ name })
  }

  const facts = [state === 'ready' && sizeText(model.bytes), source !== 'listed' && name].filter(Boolean).join(' · ')
  return (
    <SettingRow
      title={title}
      hint={state === 'downloading' || state === 'partial' ? <DownloadBar model={model} /> : facts}
    >
      {state === 'absent' && <Badge tone="warning">{stateText(t, model)}</Badge>}
      {(state === 'downloading' || state === 'partial') && (
        <Button
          small
          onClick={() =>
            void attempt<unknown>(() => (state === 'partial' ? downloadModel(name) : api.localModels.pause({ name })))
          }
        >
          {t(state === 'partial' ? 'localModels.resume' : 'localModels.pause')}
        </Button>
      )}
      <RemoveButton name={title} remove={remove} />
    </SettingRow>
  )
}
