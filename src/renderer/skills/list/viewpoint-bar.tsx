import { Bot, FolderOpen, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { lastPartOf } from '../../lib/paths.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Row } from '../../ui/layout.tsx'
import { Menu } from '../../ui/menu.tsx'
import styles from '../skills.module.css'
import type { Viewpoint } from '../viewpoint.ts'

interface ViewpointBarProps {
  viewpoint: Viewpoint
  total: number | undefined
  isCapped?: boolean
  onChange(viewpoint: Viewpoint): void
}

/** Which agent's skills are shown, together with those of which working folder. */
export function ViewpointBar({ viewpoint, total, isCapped, onChange }: ViewpointBarProps): ReactNode {
  const { t } = useTranslation()
  const { agentId, cwd, isScratch } = viewpoint
  const { data: agents = [] } = useQuery(api.agents.list, undefined, ['agents.committed'])
  const folder = isScratch ? t('skills.viewpoint.scratch') : cwd && lastPartOf(cwd)

  async function pickFolder(): Promise<void> {
    const picked = await api.desktop.pickFolder()
    if (picked) onChange({ agentId, cwd: picked })
  }

  return (
    <Row gap={2} className={styles.footer}>
      {agents.length > 1 && (
        <Menu
          trigger={
            <Button small variant="quiet" icon={Bot} title={t('skills.viewpoint.agent')}>
              <span className="truncate">{agents.find(({ id }) => id === agentId)?.name}</span>
            </Button>
          }
          items={agents.map(({ id, name }) => ({
            label: name,
            checked: id === agentId,
            onSelect: () => onChange({ ...viewpoint, agentId: id }),
          }))}
        />
      )}
      <Menu
        trigger={
          folder ? (
            <Button small variant="quiet" icon={FolderOpen} title={cwd}>
              <span className="truncate">{folder}</span>
            </Button>
          ) : (
            <IconButton small icon={FolderOpen} label={t('skills.viewpoint.noFolder')} />
          )
        }
        items={[
          { label: t('skills.viewpoint.pickFolder'), icon: FolderOpen, onSelect: pickFolder },
          cwd !== undefined && {
            label: t('skills.viewpoint.noFolder'),
            icon: X,
            onSelect: () => onChange({ agentId }),
          },
        ]}
      />
      {total !== undefined && (
        <span role="status">{t(isCapped ? 'skills.bestMatches' : 'skills.count', { count: total })}</span>
      )}
    </Row>
  )
}
