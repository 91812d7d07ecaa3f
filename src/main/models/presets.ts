import type { PresetInfo } from '../../shared/contract/models.ts'
import { CUSTOM_PRESET } from '../../shared/contract/names.ts'
import type { ProviderSettings } from '../../shared/contract/settings.ts'
import { type Dialect, UNKNOWN_REASONING, USUAL_DIALECT } from './dialect.ts'
import type { ModelFacts } from './facts.ts'

export interface Preset extends PresetInfo {
  /** For a model whose window nobody tells. */
  fallbackWindow?: number
  /** The provider's id in @pydantic/genai-prices. */
  priceList?: string
  dialect?: Partial<Dialect>
}

const cloud = { local: false, fallbackWindow: 128_000 }
const templated = { local: true, dialect: { effortStyle: 'template' } } as const

export const OPENAI_ADDRESS = 'https://api.openai.com/v1'

export const PRESETS: readonly Preset[] = [
  {
    ...cloud,
    id: 'openai',
    name: 'OpenAI',
    addresses: [OPENAI_ADDRESS],
    priceList: 'openai',
    fallbackWindow: 272_000,
    dialect: {
      api: 'responses',
      outputLimitField: 'max_completion_tokens',
      sendsCacheKey: true,
      asksForSummaries: true,
    },
  },
  {
    ...cloud,
    id: 'anthropic',
    name: 'Anthropic',
    addresses: ['https://api.anthropic.com/v1'],
    priceList: 'anthropic',
    fallbackWindow: 200_000,
    dialect: { api: 'messages' },
  },
  {
    ...cloud,
    id: 'gemini',
    name: 'Gemini',
    addresses: ['https://generativelanguage.googleapis.com/v1beta/openai'],
    priceList: 'google',
    fallbackWindow: 1_000_000,
    dialect: { requiresSignature: true, needsSingleTypes: true },
  },
  {
    ...cloud,
    id: 'openrouter',
    name: 'OpenRouter',
    addresses: ['https://openrouter.ai/api/v1'],
    // With no limit, it wants credit for the longest reply that the model can write.
    dialect: { effortStyle: 'openrouter', sendsOutputLimit: 'always' },
  },
  {
    ...cloud,
    id: 'deepseek',
    name: 'DeepSeek',
    addresses: ['https://api.deepseek.com'],
    priceList: 'deepseek',
    dialect: { reasoningStandIn: '', effortStyle: 'thinking' },
  },
  {
    ...cloud,
    id: 'qwen',
    name: 'Qwen',
    addresses: [
      'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
      'https://dashscope.aliyuncs.com/compatible-mode/v1',
    ],
    dialect: { effortStyle: 'qwen', throttlesAsQuota: true },
  },
  {
    ...cloud,
    id: 'kimi',
    name: 'Kimi',
    addresses: ['https://api.moonshot.ai/v1', 'https://api.moonshot.cn/v1'],
    priceList: 'moonshotai',
    dialect: { reasoningStandIn: UNKNOWN_REASONING, keepsCallIds: true },
  },
  {
    ...cloud,
    id: 'glm',
    name: 'GLM',
    addresses: [
      'https://api.z.ai/api/paas/v4',
      'https://api.z.ai/api/coding/paas/v4',
      'https://open.bigmodel.cn/api/paas/v4',
      'https://open.bigmodel.cn/api/coding/paas/v4',
    ],
    dialect: { overflowsSilently: true, effortStyle: 'thinking' },
  },
  { id: 'ollama', name: 'Ollama', addresses: ['http://127.0.0.1:11434/v1'], local: true, fallbackWindow: 4096 },
  { id: 'lmstudio', name: 'LM Studio', addresses: ['http://127.0.0.1:1234/v1'], local: true },
  { id: 'llamacpp', name: 'llama.cpp', addresses: ['http://127.0.0.1:8080/v1'], ...templated },
  { id: 'vllm', name: 'vLLM', addresses: ['http://127.0.0.1:8000/v1'], ...templated },
  CUSTOM_PRESET,
]

/** Differences that follow a model through any gateway, or through the one named. */
const MODEL_DIALECTS: { model: RegExp; preset?: string; dialect: Partial<Dialect> }[] = [
  { model: /claude/i, dialect: { replaysSigned: 'same-prefix' } },
  { model: /^anthropic\//, preset: 'openrouter', dialect: { marksCache: true } },
  { model: /^(gpt-([5-9]|\d\d)|o\d)/, dialect: { outputLimitField: 'max_completion_tokens', sendsCacheKey: true } },
  { model: /^deepseek-/i, preset: 'custom', dialect: { reasoningStandIn: '' } },
  { model: /^kimi-/i, preset: 'custom', dialect: { reasoningStandIn: UNKNOWN_REASONING } },
  { model: /^kimi-k2/i, preset: 'kimi', dialect: { effortStyle: 'thinking' } },
  { model: /^qwen/i, preset: 'custom', dialect: { throttlesAsQuota: true } },
  { model: /gemini/i, dialect: { needsSingleTypes: true } },
  { model: /kimi/i, dialect: { keepsCallIds: true } },
  { model: /^gemini-/, preset: 'custom', dialect: { requiresSignature: true } },
  { model: /^glm-/i, preset: 'custom', dialect: { overflowsSilently: true } },
]

/** The preset named, or else the cloud provider at this host. A local port says nothing about what listens there. */
export function presetOf({ preset, baseUrl }: { preset?: string; baseUrl: string }): Preset {
  const { origin } = new URL(baseUrl)
  return (
    PRESETS.find(({ id }) => id === preset?.toLowerCase() && id !== CUSTOM_PRESET.id) ??
    PRESETS.find(({ local, addresses }) => !local && addresses.some((address) => new URL(address).origin === origin)) ??
    CUSTOM_PRESET
  )
}

/** `server` is the program that was found at the address, which counts where no preset was chosen. */
export function dialectOf(
  { preset, settings }: { preset: Preset; settings: ProviderSettings },
  model: string,
  { server, takesLateTools = false }: ModelFacts & { server?: string },
): Dialect {
  const program = preset === CUSTOM_PRESET ? PRESETS.find(({ id }) => id === server) : undefined
  const rules = MODEL_DIALECTS.filter((rule) => rule.model.test(model) && (rule.preset ?? preset.id) === preset.id)
  const usual: Dialect = Object.assign(
    { ...USUAL_DIALECT },
    (program ?? preset).dialect,
    ...rules.map((rule) => rule.dialect),
  )
  const api = settings.api ?? usual.api
  return {
    ...usual,
    api,
    // The catalog speaks of each provider's own API.
    takesLateTools: takesLateTools && api === usual.api,
    ...(api === 'messages' && { marksCache: true, keepsCallIds: false }),
    ...(api === 'responses' && { sendsCacheKey: true }),
  }
}
