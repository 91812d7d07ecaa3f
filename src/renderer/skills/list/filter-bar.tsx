import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { SKILL_SCOPES, SKILL_STATUSES, type SkillPage } from '../../../shared/contract/skills.ts'
import { SearchInput, Select } from '../../ui/inputs.tsx'
import styles from '../skills.module.css'
import type { Filters } from '../use-library.ts'

interface FilterBarProps {
  filters: Filters
  counts: SkillPage['counts'] | undefined
  onChange(filters: Filters): void
}

export function FilterBar({ filters, counts, onChange }: FilterBarProps): ReactNode {
  const { t, i18n } = useTranslation()
  const scope = filters.scope ?? 'all'
  const state = filters.withProblems ? 'problems' : (filters.status ?? 'all')

  /** A choice that would show nothing is left out, unless it is the one chosen. */
  function option<Value extends string>(value: Value, label: string, count = 0): { value: Value; label: string }[] {
    const isChosen = value === scope || value === state
    return count > 0 || isChosen ? [{ value, label: `${label} (${count.toLocaleString(i18n.language)})` }] : []
  }

  return (
    <>
      <SearchInput
        label={t('skills.filters.search')}
        value={filters.query}
        onChange={(query) => onChange({ ...filters, query })}
      />
      <div className={styles.pair}>
        <Select
          label={t('skills.filters.scope')}
          value={scope}
          options={[
            { value: 'all', label: t('skills.filters.allScopes') },
            ...SKILL_SCOPES.flatMap((value) => option(value, t(`skills.scopes.${value}`), counts?.scope[value])),
          ]}
          onChange={(value) => onChange({ ...filters, scope: SKILL_SCOPES.find((known) => known === value) })}
        />
        <Select
          label={t('skills.filters.status')}
          value={state}
          options={[
            { value: 'all', label: t('skills.filters.allStatuses') },
            ...SKILL_STATUSES.flatMap((value) => option(value, t(`skills.statuses.${value}`), counts?.status[value])),
            ...option('problems', t('skills.filters.withProblems'), counts?.withProblems),
          ]}
          onChange={(value) => {
            const status = SKILL_STATUSES.find((known) => known === value)
            onChange({ ...filters, status, withProblems: value === 'problems' })
          }}
        />
      </div>
    </>
  )
}
