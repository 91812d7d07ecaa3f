import type { Usage } from '../models/service.ts'

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 }

export function addUsage(total: Usage, more: Usage = NO_USAGE): Usage {
  const hasCost = total.cost !== undefined || more.cost !== undefined
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    cachedTokens: total.cachedTokens + more.cachedTokens,
    ...(hasCost && { cost: (total.cost ?? 0) + (more.cost ?? 0) }),
  }
}
