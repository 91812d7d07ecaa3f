import { ChevronRight, KeyRound, Laptop, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { PresetInfo } from '../../shared/contract/models.ts'
import { ENVIRONMENT_PROVIDER } from '../../shared/contract/names.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Section } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import styles from './setup.module.css'
import type { Start } from './use-connection.ts'

export function ProviderChoices({
  presets,
  onChoose,
  onChooseLocal,
}: {
  presets: PresetInfo[]
  onChoose(start: Start): void
  onChooseLocal(): void
}): ReactNode {
  const { t } = useTranslation()
  const found = useQuery(api.models.detect, undefined)

  function tiles(shown: PresetInfo[], columns: number): ReactNode {
    return (
      <div className={styles.tiles} style={{ gridTemplateColumns: `repeat(${columns}, minmax(max-content, 1fr))` }}>
        {shown.map(({ id, name, addresses: [baseUrl = ''] }) => (
          <button key={id} type="button" className={styles.tile} onClick={() => onChoose({ preset: id, baseUrl })}>
            {baseUrl ? name : t('settings.setup.custom')}
          </button>
        ))}
      </div>
    )
  }

  return (
    <>
      <FailureBanner failure={found.failure} />
      {Boolean(found.data?.length) && (
        <Section title={t('settings.setup.found')}>
          {found.data?.map((draft) => {
            const isEnvironment = draft.id === ENVIRONMENT_PROVIDER
            const Icon = isEnvironment ? KeyRound : Server
            return (
              <button
                key={`${draft.id} ${draft.baseUrl}`}
                type="button"
                className={styles.found}
                onClick={() => onChoose({ ...draft, found: true })}
              >
                <Icon size={16} aria-hidden />
                <strong>{draft.name}</strong>
                <span className="truncate muted">
                  {isEnvironment
                    ? t('settings.setup.fromEnvironment')
                    : t('settings.setup.runningAt', { address: draft.baseUrl })}
                </span>
                <ChevronRight size={16} aria-hidden />
              </button>
            )
          })}
        </Section>
      )}
      <button type="button" className={styles.offer} onClick={onChooseLocal}>
        <Laptop size={22} aria-hidden />
        <span>
          <strong>{t('localModels.offer')}</strong>
          <span className="muted">{t('localModels.offerHint')}</span>
        </span>
        <ChevronRight size={16} aria-hidden />
      </button>
      <Section title={t('settings.setup.cloud')}>
        {tiles(
          presets.filter(({ local, addresses }) => !local && addresses.length),
          4,
        )}
      </Section>
      <Section title={t('settings.setup.own')}>
        {tiles(
          presets.filter(({ local, addresses }) => local || !addresses.length),
          5,
        )}
      </Section>
    </>
  )
}
