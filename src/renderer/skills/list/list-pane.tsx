import { Download, FolderSymlink, Plus, Puzzle, RefreshCw, SearchX } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { create } from 'zustand'
import { api, useEvent } from '../../lib/api.ts'
import { runCommand } from '../../lib/commands.ts'
import { go, usePlace } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { PaneHeader, Stack } from '../../ui/layout.tsx'
import { ListBox } from '../../ui/list-box.tsx'
import { ListTools } from '../../ui/lists.tsx'
import { Menu } from '../../ui/menu.tsx'
import { EmptyState, FailureBanner, Loading, ProgressBar } from '../../ui/status.tsx'
import { toast } from '../../ui/toast.tsx'
import { openFolders } from '../dialogs/folders-dialog.tsx'
import { openPlugins } from '../dialogs/plugins-dialog.tsx'
import styles from '../skills.module.css'
import { type Filters, useLibrary } from '../use-library.ts'
import type { Viewpoint } from '../viewpoint.ts'
import { FilterBar } from './filter-bar.tsx'
import { SkillRow } from './skill-row.tsx'
import { ViewpointBar } from './viewpoint-bar.tsx'

const NO_FILTERS: Filters = { query: '' }
/** They stay while another screen is shown. */
const useFilters = create<Filters>(() => NO_FILTERS)
const setFilters = (filters: Filters): void => useFilters.setState(filters, true)

export function ListPane({
  viewpoint,
  onViewpoint,
}: {
  viewpoint: Viewpoint
  onViewpoint(next: Viewpoint): void
}): ReactNode {
  const { t } = useTranslation()
  const place = usePlace('skills')
  const filters = useFilters()
  const { data, failure, reload, loadRest } = useLibrary(viewpoint, filters)
  const selected =
    place.path ?? data?.skills.find(({ name, status }) => name === place.name && status !== 'shadowed')?.path
  // A skill that was just made, or opened from elsewhere, may lie beyond the first page.
  const isBeyond =
    (place.path ?? place.name) && !filters.query && data && !data.skills.some(({ path }) => path === selected)
  useEffect(() => {
    if (isBeyond) loadRest()
  }, [isBeyond, loadRest])

  async function refresh(): Promise<void> {
    const { count } = await api.skills.refresh(viewpoint)
    toast(t('skillProblems.refreshed', { count }), { id: 'skills.changed' })
  }

  const clear = <Button onClick={() => setFilters(NO_FILTERS)}>{t('skills.filters.clear')}</Button>
  return (
    <>
      <PaneHeader title={t('shell.screens.skills')}>
        <IconButton icon={Download} label={t('skills.install.title')} onClick={() => runCommand('installSkill')} />
        <IconButton icon={Plus} label={t('skills.new.title')} onClick={() => runCommand('newSkill')} />
        <Menu
          items={[
            { label: t('plugins.title'), icon: Puzzle, onSelect: () => openPlugins(viewpoint) },
            {
              label: t('skills.folders.title'),
              icon: FolderSymlink,
              onSelect: () => openFolders(viewpoint.agentId),
            },
            { label: t('skills.refresh'), icon: RefreshCw, onSelect: () => attempt(refresh) },
          ]}
        />
      </PaneHeader>
      <ListTools>
        <FilterBar filters={filters} counts={data?.counts} onChange={setFilters} />
        <Indexing />
        <FailureBanner
          failure={failure}
          action={
            <Button small onClick={reload}>
              {t('common.retry')}
            </Button>
          }
        />
      </ListTools>
      {!data && !failure && <Loading />}
      {data?.total === 0 &&
        (data.complete ? <EmptyState icon={SearchX} title={t('common.noMatches')} action={clear} /> : <Loading />)}
      {data && data.total > 0 && (
        <ListBox
          key={JSON.stringify(filters)}
          label={t('shell.screens.skills')}
          items={data.skills}
          keyOf={({ path }) => path}
          selected={selected}
          onNearEnd={loadRest}
          onSelect={({ path }) => go('skills', { path })}
        >
          {(skill) => <SkillRow skill={skill} />}
        </ListBox>
      )}
      <ViewpointBar viewpoint={viewpoint} total={data?.total} isCapped={data?.isCapped} onChange={onViewpoint} />
    </>
  )
}

function Indexing(): ReactNode {
  const { t } = useTranslation()
  const [progress, setProgress] = useState({ done: 0, total: 0 })
  useEvent('skills.indexing', setProgress)
  if (progress.done >= progress.total) return null
  return (
    <Stack gap={4} className={styles.small}>
      {t('skills.indexing', progress)}
      <ProgressBar label={t('skills.indexing', progress)} value={progress.done} max={progress.total} />
    </Stack>
  )
}
