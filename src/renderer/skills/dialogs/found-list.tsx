import { type ReactNode, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ListedPlugin } from '../../../shared/contract/plugins.ts'
import type { FoundSkill } from '../../../shared/contract/skill-management.ts'
import { Checkbox, TextInput } from '../../ui/inputs.tsx'
import { Frame, Stack } from '../../ui/layout.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { Badge } from '../../ui/status.tsx'
import styles from './dialogs.module.css'

/** What a source holds, or only lists. */
export type Found = FoundSkill | (ListedPlugin & { path: string })

export const isInstallable = (found: Found): boolean => 'installAs' in found && !found.plugin?.whyNot

interface FoundListProps {
  label: string
  skills: Found[]
  shown: Found | undefined
  chosen: ReadonlySet<string>
  onShow(skill: Found): void
  onChoose(paths: ReadonlySet<string>): void
}

export function FoundList({ label, skills, shown, chosen, onShow, onChoose }: FoundListProps): ReactNode {
  const { t } = useTranslation()
  const [filter, setFilter] = useState('')
  const matches = useMemo(() => {
    const wanted = filter.trim().toLowerCase()
    return skills.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted))
  }, [skills, filter])
  const matching = new Set(matches.filter(isInstallable).map(({ path }) => path))
  const toggle = (path: string): void => onChoose(chosen.symmetricDifference(new Set([path])))
  return (
    <Stack gap={8} className={styles.found}>
      <TextInput
        type="search"
        aria-label={t('skills.install.filter')}
        placeholder={t('skills.install.filter')}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <Checkbox
        label={t('skills.install.all', { count: matching.size })}
        value={matching.size > 0 && matching.isSubsetOf(chosen)}
        onChange={(all) => onChoose(all ? chosen.union(matching) : chosen.difference(matching))}
      />
      <Frame>
        <ListBox
          label={label}
          items={matches}
          keyOf={({ path }) => path}
          selected={shown?.path}
          onSelect={onShow}
          onKeyDown={(event) => {
            if (event.key !== ' ' || !shown) return
            event.preventDefault()
            if (isInstallable(shown)) toggle(shown.path)
          }}
        >
          {(found) => (
            <>
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label={found.name}
                disabled={!isInstallable(found)}
                checked={chosen.has(found.path)}
                onChange={() => toggle(found.path)}
              />
              <span className="truncate" title={found.path}>
                {found.name}
              </span>
              {'installed' in found && found.installed && <Badge>{t('skills.install.installed')}</Badge>}
              {!isInstallable(found) && (
                <Badge>{t('address' in found && found.address ? 'plugins.elsewhere' : 'plugins.unusable')}</Badge>
              )}
            </>
          )}
        </ListBox>
      </Frame>
    </Stack>
  )
}
