import { Brain } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { EFFORTS, type Effort } from '../../../shared/contract/names.ts'
import { Menu } from '../../ui/menu.tsx'
import { useOpenChat, useView } from '../state/open-chat.ts'
import { Chip } from './chip.tsx'

export function EffortMenu({ ofAgent }: { ofAgent: Effort | undefined }): ReactNode {
  const { t } = useTranslation()
  const open = useOpenChat()
  const own = useView(({ chat }) => chat?.effort)
  const nameOf = (effort: Effort | undefined): string => t(`models.effort.${effort ?? 'usual'}`)
  const label = t('models.effort.named', { effort: nameOf(own ?? ofAgent) })
  return (
    <Menu
      align="start"
      trigger={
        <Chip icon={Brain} data-unset={!(own ?? ofAgent)} aria-label={label} title={label}>
          {(own ?? ofAgent) ? nameOf(own ?? ofAgent) : t('models.effort.label')}
        </Chip>
      }
      items={[
        {
          label: ofAgent ? t('models.effort.ofAgent', { effort: nameOf(ofAgent) }) : nameOf(undefined),
          checked: !own,
          onSelect: () => open.change({ effort: null }),
        },
        'separator',
        ...EFFORTS.map((effort) => ({
          label: nameOf(effort),
          checked: effort === own,
          onSelect: () => open.change({ effort }),
        })),
      ]}
    />
  )
}
