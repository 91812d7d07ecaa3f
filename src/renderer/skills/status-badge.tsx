import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { SkillStatus } from '../../shared/contract/skills.ts'
import { Badge, type Tone } from '../ui/status.tsx'

const TONES: Record<SkillStatus, Tone> = {
  ready: 'success',
  disabled: 'neutral',
  shadowed: 'neutral',
  unavailable: 'warning',
  broken: 'danger',
}

export function StatusBadge({ status }: { status: SkillStatus }): ReactNode {
  const { t } = useTranslation()
  return <Badge tone={TONES[status]}>{t(`skills.statuses.${status}`)}</Badge>
}
