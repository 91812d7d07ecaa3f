import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { SEARCH_SERVICES } from '../../shared/contract/names.ts'
import { SEARCH_NEEDS, type SearchServiceName } from '../../shared/contract/search.ts'
import { api } from '../lib/api.ts'
import { attempt } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { askText } from '../ui/ask.tsx'
import { Select } from '../ui/inputs.tsx'
import { Card, Section, SettingRow } from '../ui/layout.tsx'
import { EditButton } from '../ui/lists.tsx'

export function SearchSection(): ReactNode {
  const { t } = useTranslation()
  const { data: settings } = useQuery(api.settings.get, undefined, ['settings.changed'])
  const search = settings?.search
  const needed = search && SEARCH_NEEDS[search.service]

  function choose(service: SearchServiceName | ''): Promise<unknown> {
    const field = service && SEARCH_NEEDS[service]
    if (!field) return attempt(() => api.tools.setSearchService(service ? { service } : null))
    return askText({
      title: t('search.ask.setUp', { service: t(`search.services.${service}.name`) }),
      label: t(`search.fields.${field}.label`),
      hint: t(field === 'key' ? `search.services.${service}.hint` : 'search.fields.address.hint'),
      kind: field === 'key' ? 'secret' : 'line',
      initial: field === 'address' ? search?.address : undefined,
      action: t('common.save'),
      submit: (value) => api.tools.setSearchService({ service, [field]: value }),
    })
  }

  return (
    <Section title={t('search.title')}>
      <Card>
        <SettingRow title={t('search.service')} hint={search?.address ?? t('search.hint')}>
          {needed && <EditButton name={t(`search.fields.${needed}.label`)} edit={() => choose(search.service)} />}
          <Select<SearchServiceName | ''>
            label={t('search.service')}
            value={search?.service ?? ''}
            onChange={choose}
            options={[
              { value: '', label: t('search.unchosen') },
              ...SEARCH_SERVICES.map((value) => ({ value, label: t(`search.services.${value}.name`) })),
            ]}
          />
        </SettingRow>
      </Card>
    </Section>
  )
}
