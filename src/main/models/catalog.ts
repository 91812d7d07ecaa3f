import listed from './catalog.json' with { type: 'json' }
import type { ModelFacts } from './facts.ts'
import type { Preset } from './presets.ts'
import type { Usage } from './service.ts'

// `npm run update-catalog` writes catalog.json, which has current models. Older ones are in @pydantic/genai-prices.
const CATALOG = new Map(
  Object.entries(listed).map(([preset, models]) => [
    preset,
    new Map(Object.entries(models as Record<string, ModelFacts>)),
  ]),
)

export function catalogFacts(preset: Preset, model: string): ModelFacts | undefined {
  const models = CATALOG.get(preset.id)
  // A snapshot is named for its model and a date.
  return models?.get(model) ?? models?.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, ''))
}

/** What stays true of a maker's model when a gateway serves it. */
export function factsBehindGateway(model: string): ModelFacts {
  const name = model.replace(/^.*\//, '')
  const facts = [...CATALOG.values()]
    .map((models) => models.get(name) ?? models.get(name.replaceAll('.', '-')))
    .find(Boolean)
  return { contextWindow: facts?.contextWindow, maxOutput: facts?.maxOutput, priceStepsAt: facts?.priceStepsAt }
}

export async function olderModelWindow({ priceList }: Preset, model: string): Promise<number | undefined> {
  if (!priceList) return undefined
  const { calcPrice } = await import('@pydantic/genai-prices')
  return calcPrice({}, model, { providerId: priceList })?.model.context_window
}

/** In US dollars, at the list prices bundled with this release. */
export async function costOf(preset: Preset, model: string, usage: Usage): Promise<number | undefined> {
  const { inputTokens, outputTokens } = usage
  const read = Math.min(usage.cachedTokens, inputTokens)
  const written = Math.min(usage.cacheWriteTokens ?? 0, inputTokens - read)
  const facts = catalogFacts(preset, model)
  const price = inputTokens > (facts?.priceStepsAt ?? Infinity) ? facts?.higherPrice : facts?.price
  if (price) {
    const fresh = inputTokens - read - written
    return (
      (fresh * price.input + read * price.cacheRead + written * price.cacheWrite + outputTokens * price.output) / 1e6
    )
  }
  if (!preset.priceList) return undefined
  const { calcPrice } = await import('@pydantic/genai-prices')
  const tokens = {
    input_tokens: inputTokens,
    cache_read_tokens: read,
    cache_write_tokens: written,
    output_tokens: outputTokens,
  }
  return calcPrice(tokens, model, { providerId: preset.priceList })?.total_price
}
