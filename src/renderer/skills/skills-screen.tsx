import { Blocks, Download, Plus } from 'lucide-react'
import { type ReactNode, useDeferredValue } from 'react'
import { useTranslation } from 'react-i18next'
import { useCommand } from '../lib/commands.ts'
import { usePlace } from '../lib/navigation.ts'
import { Button } from '../ui/button.tsx'
import { SplitView } from '../ui/split-view.tsx'
import { EmptyState } from '../ui/status.tsx'
import { SkillView } from './detail/skill-view.tsx'
import { openInstall } from './dialogs/install-dialog.tsx'
import { openNewSkill } from './dialogs/new-dialog.tsx'
import { DropZone } from './drop-zone.tsx'
import { ListPane } from './list/list-pane.tsx'
import { takeDropped } from './use-skill-drop.ts'
import { useViewpoint, type Viewpoint } from './viewpoint.ts'

export default function SkillsScreen(): ReactNode {
  const [viewpoint, setViewpoint] = useViewpoint()
  return viewpoint && <Library viewpoint={viewpoint} onViewpoint={setViewpoint} />
}

function Library({ viewpoint, onViewpoint }: { viewpoint: Viewpoint; onViewpoint(next: Viewpoint): void }): ReactNode {
  const { t } = useTranslation()
  const { name, path } = usePlace('skills')
  // Arrow keys move through the list without waiting for each skill's page.
  const selected = useDeferredValue(path ?? name)
  const install = (): void => void openInstall(viewpoint, takeDropped())
  const create = (): void => void openNewSkill(viewpoint)
  useCommand('installSkill', install)
  useCommand('newSkill', create)

  const actions = (
    <>
      <Button variant="primary" icon={Download} onClick={install}>
        {t('skills.install.title')}
      </Button>
      <Button icon={Plus} onClick={create}>
        {t('skills.new.title')}
      </Button>
    </>
  )
  const welcome = (
    <EmptyState icon={Blocks} title={t('skills.welcome.title')} action={actions}>
      {t('skills.welcome.body')}
    </EmptyState>
  )
  return (
    <>
      <SplitView id="skills" initialWidth={300} list={<ListPane viewpoint={viewpoint} onViewpoint={onViewpoint} />}>
        {selected ? <SkillView skillRef={{ ...viewpoint, skill: selected }} whenGone={welcome} /> : welcome}
      </SplitView>
      <DropZone />
    </>
  )
}
