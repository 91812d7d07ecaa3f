import { z } from 'zod'
import type { ModelFacts, ReasoningLevel } from './facts.ts'

/** A field that one server has, and another lacks or fills with something else. */
export function maybe<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined)
}

export const size = maybe(z.int().positive())
const support = maybe(z.object({ supported: z.boolean() }))
const CLAUDE_LEVELS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

/** An entry of `/models`, with what vLLM, Groq, Kimi, OpenRouter and Anthropic each add to it. */
export const listedModel = z.object({
  id: z.string(),
  max_model_len: size,
  context_window: size,
  context_length: size,
  max_completion_tokens: size,
  supports_image_in: maybe(z.boolean()),
  top_provider: maybe(z.object({ max_completion_tokens: size })),
  architecture: maybe(z.object({ input_modalities: z.array(z.string()) })),
  supported_parameters: maybe(z.array(z.string())),
  max_input_tokens: size,
  max_tokens: size,
  capabilities: maybe(
    z.object({
      image_input: support,
      effort: maybe(z.record(z.string(), support)),
      thinking: maybe(z.object({ types: z.object({ adaptive: support, enabled: support, disabled: support }) })),
    }),
  ),
})

type ListedModel = z.infer<typeof listedModel>

export function factsIn(entry: ListedModel): ModelFacts {
  const { capabilities, supported_parameters: parameters } = entry
  return {
    contextWindow: entry.max_model_len ?? entry.context_length ?? entry.context_window ?? entry.max_input_tokens,
    maxOutput:
      entry.top_provider?.max_completion_tokens ??
      entry.max_completion_tokens ??
      (entry.max_input_tokens && entry.max_tokens),
    seesImages:
      entry.architecture?.input_modalities.includes('image') ??
      entry.supports_image_in ??
      capabilities?.image_input?.supported,
    levels: parameters && !parameters.includes('reasoning') ? [] : undefined,
    ...(capabilities && claudeReasoning(capabilities)),
  }
}

function claudeReasoning({ thinking, effort }: NonNullable<ListedModel['capabilities']>): ModelFacts {
  if (!thinking) return {}
  const { adaptive, enabled, disabled } = thinking.types
  if (!adaptive?.supported) return enabled?.supported ? { needsThinkingBudget: true } : { levels: [] }
  const off: ReasoningLevel[] = disabled?.supported === false ? [] : ['none']
  return effort ? { levels: [...off, ...CLAUDE_LEVELS.filter((level) => effort[level]?.supported)] } : {}
}
