import type { TFunction } from 'i18next'
import type { TokenUsage } from './contract/messages.ts'
import { dollarsText } from './quantities.ts'

/** What some runs cost together, for the window and the terminal. */
export function costOf(t: TFunction, usages: TokenUsage[]): string {
  const count = usages.reduce((sum, usage) => sum + usage.inputTokens + usage.outputTokens, 0)
  const cost = usages.reduce((sum, usage) => sum + (usage.cost ?? 0), 0)
  if (count === 0) return t('evidence.noUsage')
  return t('evidence.tokens', { count }) + (cost > 0 ? ` · ${dollarsText(cost)}` : '')
}
