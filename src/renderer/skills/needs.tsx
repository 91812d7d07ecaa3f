import { FolderOpen, Globe, KeyRound } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { type CodeReview, NEED_KINDS } from '../../shared/contract/skill-management.ts'
import { Row, Stack } from '../ui/layout.tsx'
import { Badge } from '../ui/status.tsx'

const ICONS = { hosts: Globe, paths: FolderOpen, secrets: KeyRound }

/** What a skill's code asks to reach, with whatever is new since it was last trusted marked. */
export function Needs({ needs, newNeeds }: Pick<CodeReview, 'needs' | 'newNeeds'>): ReactNode {
  const { t } = useTranslation()
  const asked = NEED_KINDS.filter((kind) => needs[kind].length > 0)
  if (asked.length === 0) return <p>{t('skillCode.needsNothing')}</p>
  return (
    <Stack gap={6}>
      {asked.map((kind) => (
        <Row key={kind} gap={6} wrap>
          {t(`skillCode.needs.${kind}`)}
          {needs[kind].map((need) => {
            const isNew = newNeeds[kind].includes(need)
            return (
              <Badge key={need} icon={ICONS[kind]} tone={isNew ? 'warning' : 'neutral'}>
                {isNew ? `${need} (${t('skillCode.new')})` : need}
              </Badge>
            )
          })}
        </Row>
      ))}
    </Stack>
  )
}
