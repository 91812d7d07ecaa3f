import { Plus, Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Provider } from '../../shared/contract/models.ts'
import { BUILT_IN_PROVIDER, ENVIRONMENT_PROVIDER } from '../../shared/contract/names.ts'
import { type ModelRef, RANGES } from '../../shared/contract/settings.ts'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { openSetup } from '../setup/open-setup.tsx'
import { useLocalModels } from '../setup/use-local-models.ts'
import { confirmRemoval } from '../ui/ask.tsx'
import { Button } from '../ui/button.tsx'
import { Card, Row, Section, SettingRow } from '../ui/layout.tsx'
import { EditButton, RemoveButton, Rows } from '../ui/lists.tsx'
import { Badge, Banner, EmptyState, FailureBanner } from '../ui/status.tsx'
import { isOnThisComputer, LocalModelsSection } from './local-models-section.tsx'
import { ModelPicker } from './model-picker.tsx'
import { NumberInput } from './number-input.tsx'
import { useModels } from './use-models.ts'

export function ModelsSection(): ReactNode {
  const { t } = useTranslation()
  const { data, failure } = useModels()
  const local = useLocalModels()
  if (!data || local.loading) return <FailureBanner failure={failure} />
  const servers = data.providers.filter(({ id }) => id !== BUILT_IN_PROVIDER)

  const add = (variant: 'primary' | 'default'): ReactNode => (
    <Button variant={variant} icon={Plus} onClick={() => void openSetup()}>
      {t('settings.models.add')}
    </Button>
  )
  if (!data.providers.length && !local.data?.models.some(isOnThisComputer)) {
    return (
      <EmptyState icon={Sparkles} title={t('settings.models.none')} action={add('primary')}>
        {t('settings.setup.intro')}
      </EmptyState>
    )
  }
  return (
    <>
      <Section title={t('settings.models.default')}>
        <Card>
          <SettingRow
            title={t('settings.setup.model')}
            hint={t(data.defaultFromEnvironment ? 'settings.models.fixed' : 'settings.models.defaultHint')}
          >
            <ModelPicker
              variant="default"
              value={data.defaultModel}
              disabled={data.defaultFromEnvironment}
              onChange={(model) => void attempt(() => api.models.setDefault(model))}
            />
          </SettingRow>
          {data.defaultModel && <WindowRow model={data.defaultModel} />}
        </Card>
      </Section>
      <Section title={t('settings.models.providers')} action={add('default')}>
        <Rows empty={t('localModels.noProviders')}>
          {servers.map((provider) => (
            <ProviderRow key={provider.id} provider={provider} />
          ))}
        </Rows>
      </Section>
      <LocalModelsSection />
    </>
  )
}

function WindowRow({ model }: { model: ModelRef }): ReactNode {
  const { t, i18n } = useTranslation()
  const say = useSay()
  const { data, failure } = useQuery(api.models.details, model, ['settings.changed'])
  const problem = failure ?? data?.warning
  const source = data?.windowSource
  const isFixed = source === 'environment' || model.provider === ENVIRONMENT_PROVIDER
  const hint = isFixed && source === 'guess' ? 'fixedGuess' : source
  return (
    <>
      <SettingRow title={t('settings.models.window')} hint={hint ? t(`settings.models.windowFrom.${hint}`) : '\u00a0'}>
        <NumberInput
          {...RANGES.contextWindow}
          label={t('settings.models.window')}
          value={source === 'settings' ? data?.contextWindow : undefined}
          placeholder={data?.contextWindow.toLocaleString(i18n.language) ?? t('settings.automatic')}
          disabled={isFixed}
          onChange={(tokens) => void attempt(() => api.models.setContextWindow({ ...model, tokens }))}
        />
      </SettingRow>
      {problem && <SettingRow title={<Banner tone="warning">{say(problem)}</Banner>} />}
    </>
  )
}

function ProviderRow({ provider }: { provider: Provider }): ReactNode {
  const { t } = useTranslation()
  const { id, name, baseUrl, hasKey } = provider

  async function remove(): Promise<void> {
    if (!(await confirmRemoval(name, t('settings.models.removeBody')))) return
    await api.models.removeProvider({ id })
  }

  return (
    <SettingRow title={name} hint={baseUrl}>
      {id === ENVIRONMENT_PROVIDER ? (
        <Badge>{t('settings.setup.fromEnvironment')}</Badge>
      ) : (
        <>
          {hasKey && <Badge>{t('settings.models.keySaved')}</Badge>}
          <Row gap={2}>
            <EditButton name={name} edit={() => openSetup({ editing: provider })} />
            <RemoveButton name={name} remove={remove} />
          </Row>
        </>
      )}
    </SettingRow>
  )
}
