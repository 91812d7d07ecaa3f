import { type ReactNode, useId, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { PresetInfo } from '../../shared/contract/models.ts'
import { ENVIRONMENT_PROVIDER } from '../../shared/contract/names.ts'
import type { ApiName } from '../../shared/contract/settings.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Select, TextInput } from '../ui/inputs.tsx'
import { Spacer, Stack } from '../ui/layout.tsx'
import { Banner, FailureBanner } from '../ui/status.tsx'
import { ModelInput } from './model-input.tsx'
import styles from './setup.module.css'
import { type ConnectionState, type Start, useConnection } from './use-connection.ts'

const API_LABELS: Record<ApiName, string> = {
  chat: 'Chat Completions',
  responses: 'Responses',
  messages: 'Anthropic Messages',
}

interface ConnectionFormProps {
  start: Start
  preset: PresetInfo
  onBack: (() => void) | undefined
  close(): void
}

export function ConnectionForm({ start, preset, onBack, close }: ConnectionFormProps): ReactNode {
  const { t } = useTranslation()
  const form = useId()
  const firstField = useRef<HTMLInputElement>(null)
  const connection = useConnection(start, close)
  const { draft, models, model, busy, failure, edit } = connection
  const storage = useQuery(api.settings.secrets, undefined).data?.storage
  const isCloud = !preset.local && preset.addresses.length > 0
  const isEnvironment = start.id === ENVIRONMENT_PROVIDER
  const keepsKey = start.hasKey && URL.parse(draft.baseUrl)?.origin === URL.parse(start.baseUrl)?.origin
  const hasNeededKey = !isCloud || isEnvironment || keepsKey || draft.key?.trim()
  const isReady = models ? model.trim() : draft.baseUrl.trim() && hasNeededKey

  const footer = (
    <>
      <Button onClick={onBack ?? close}>{t(onBack ? 'common.back' : 'common.cancel')}</Button>
      <Spacer />
      {models && isReady && failure && (
        <Button onClick={() => connection.save({ test: false })}>{t('settings.setup.saveAnyway')}</Button>
      )}
      <Button variant="primary" type="submit" form={form} busy={busy} disabled={!isReady}>
        {t(models ? 'settings.setup.testAndSave' : 'settings.setup.connect')}
      </Button>
    </>
  )
  const name = start.name ?? (preset.addresses.length ? preset.name : undefined)
  const title = name ? t('settings.setup.connectTo', { name }) : t('settings.setup.connectToCustom')
  return (
    <Dialog
      size="medium"
      title={title}
      footer={footer}
      initialFocus={start.found ? undefined : firstField}
      onClose={close}
    >
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          if (!busy) void (models ? connection.save({ test: true }) : connection.connect())
        }}
      >
        <Stack gap={14}>
          {isEnvironment && <Banner>{t('settings.setup.environmentNote', { address: draft.baseUrl })}</Banner>}
          {!isEnvironment && (
            <>
              {isCloud && preset.addresses.length > 1 && preset.addresses.includes(draft.baseUrl) ? (
                <Field label={t('settings.setup.address')} hint={t('settings.setup.regionHint')}>
                  <Select
                    label={t('settings.setup.address')}
                    value={draft.baseUrl}
                    options={preset.addresses.map((value) => ({ value, label: value }))}
                    onChange={(baseUrl) => edit({ baseUrl })}
                  />
                </Field>
              ) : (
                <Field label={t('settings.setup.address')} hint={!isCloud && t('settings.setup.addressHint')}>
                  <TextInput
                    ref={isCloud ? undefined : firstField}
                    placeholder="https://example.com/v1"
                    value={draft.baseUrl}
                    onChange={(event) => edit({ baseUrl: event.target.value })}
                  />
                </Field>
              )}
              <Field
                label={t(isCloud ? 'settings.setup.key' : 'settings.setup.optionalKey')}
                hint={storage && t(`settings.setup.keptIn.${storage}`)}
              >
                <TextInput
                  ref={isCloud ? firstField : undefined}
                  type="password"
                  autoComplete="off"
                  placeholder={keepsKey ? t('settings.setup.keyKept') : undefined}
                  value={draft.key ?? ''}
                  onChange={(event) => edit({ key: event.target.value })}
                />
              </Field>
            </>
          )}
          {models && <ModelInput models={models} value={model} onChange={connection.setModel} />}
          {!isEnvironment && <Advanced {...connection} />}
        </Stack>
      </form>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}

function Advanced({ draft, edit }: ConnectionState): ReactNode {
  const { t } = useTranslation()
  return (
    <details className={styles.advanced}>
      <summary>{t('settings.setup.advanced')}</summary>
      <div>
        <Field label={t('settings.setup.name')}>
          <TextInput
            maxLength={100}
            value={draft.name ?? ''}
            onChange={(event) => edit({ name: event.target.value })}
          />
        </Field>
        <Field label={t('settings.setup.api')}>
          <Select
            label={t('settings.setup.api')}
            value={draft.api ?? 'auto'}
            options={[
              { value: 'auto', label: t('settings.automatic') },
              ...Object.entries(API_LABELS).map(([value, label]) => ({ value: value as ApiName, label })),
            ]}
            onChange={(chosen) => edit({ api: chosen === 'auto' ? undefined : chosen })}
          />
        </Field>
      </div>
    </details>
  )
}
