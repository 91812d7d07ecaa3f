import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ProposedRoutine } from '../../shared/contract/routines.ts'
import { visibleLines } from '../../shared/hidden-characters.ts'
import { factsOf } from '../../shared/routine-text.ts'
import { FactList } from '../ui/lists.tsx'

/** When a routine runs, where, and what it may do. */
export function Facts({ routine }: { routine: Pick<ProposedRoutine, 'plan' | 'next'> }): ReactNode {
  const { t, i18n } = useTranslation()
  const facts = factsOf(t, i18n.language, routine)
  return <FactList facts={facts.map(({ label, lines }) => [label, visibleLines(lines.join('\n'))])} />
}
