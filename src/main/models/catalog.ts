import { calcPrice } from '@pydantic/genai-prices'
import type { Usage } from './service.ts'

/** In US dollars, at the list prices bundled with this release. */
export function costOf(providerId: string, model: string, usage: Usage): number | undefined {
  const tokens = {
    input_tokens: usage.inputTokens,
    cache_read_tokens: Math.min(usage.cachedTokens, usage.inputTokens),
    output_tokens: usage.outputTokens,
  }
  return calcPrice(tokens, model, { providerId })?.total_price
}

export function catalogWindow(providerId: string, model: string): number | undefined {
  return calcPrice({}, model, { providerId })?.model.context_window
}
