import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { FileDiff } from '../../shared/contract/agents.ts'
import { type Outcome, outcomeOf } from '../../shared/errors.ts'
import { IconButton } from '../ui/button.tsx'
import { DiffView } from '../ui/diff/diff-view.tsx'
import { FailureBanner, Loading } from '../ui/status.tsx'

const FILES_PER_PAGE = 50

interface ChangesViewProps {
  /** Stands for the content: when it changes, the files are loaded again. */
  id: string
  paths: readonly string[]
  load(path: string): Promise<FileDiff>
  inline?: boolean
  /** Called with `id` once that content is on screen. */
  onShown?(id: string): void
}

/** The diff of a proposal, or between two versions, loaded a page of files at a time. */
export function ChangesView({ id, paths, load, inline, onShown }: ChangesViewProps): ReactNode {
  const { t } = useTranslation()
  const [paging, setPaging] = useState({ id, start: 0 })
  const start = paging.id === id ? paging.start : 0
  const end = Math.min(start + FILES_PER_PAGE, paths.length)
  const [loaded, setLoaded] = useState<{ key: string; outcome: Outcome<FileDiff[]> }>()
  const loadPage = useEffectEvent(() => outcomeOf(() => Promise.all(paths.slice(start, end).map((path) => load(path)))))
  const announce = useEffectEvent(() => onShown?.(id))

  useEffect(() => {
    let wanted = true
    void loadPage().then((outcome) => {
      if (!wanted) return
      setLoaded({ key: `${id}:${start}`, outcome })
      if (outcome.ok) announce()
    })
    return () => void (wanted = false)
  }, [id, start])

  if (!loaded) return !inline && <Loading />
  if (!loaded.outcome.ok) return <FailureBanner failure={loaded.outcome.failure} />
  if (loaded.outcome.value.length === 0) return <p className="muted">{t('agent.diff.none')}</p>
  const turn = (pages: number): void => setPaging({ id, start: start + pages * FILES_PER_PAGE })
  return (
    <DiffView key={loaded.key} files={loaded.outcome.value} inline={inline}>
      {paths.length > FILES_PER_PAGE && (
        <>
          <IconButton
            repeatable
            icon={ChevronLeft}
            label={t('agent.diff.previous')}
            disabled={start === 0}
            onClick={() => turn(-1)}
          />
          <span className="truncate">{t('agent.diff.page', { from: start + 1, to: end, total: paths.length })}</span>
          <IconButton
            repeatable
            icon={ChevronRight}
            label={t('agent.diff.next')}
            disabled={end === paths.length}
            onClick={() => turn(1)}
          />
        </>
      )}
    </DiffView>
  )
}
