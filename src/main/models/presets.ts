import { CUSTOM_PRESET, type PresetInfo } from '../../shared/contract/models.ts'
import type { ApiName } from '../../shared/contract/settings.ts'

/** Every way in which one server's wire format differs from another's. */
export interface Dialect {
  api: ApiName
  outputLimitField: 'max_tokens' | 'max_completion_tokens'
  asksForUsage: boolean
  seesImages: boolean
  /** Wants `reasoning_content` on every assistant message, even where it is unknown. */
  requiresReasoning: boolean
  /** Wants a thought signature on replayed tool calls. */
  requiresSignature: boolean
  /** When signed reasoning may be sent back to the model that made it. */
  replaysSigned: 'always' | 'same-prefix' | 'never'
  /** Reads meaning into its own call ids, so they must not be rewritten. */
  keepsCallIds: boolean
  /** Caches a prompt only up to `cache_control` markers. */
  marksCache: boolean
  /** Answers a request that did not fit as if it had. */
  overflowsSilently: boolean
}

export interface Preset extends PresetInfo {
  /** For a model whose window nobody tells. */
  fallbackWindow?: number
  /** The provider's id in the catalog of prices and windows. */
  catalog?: string
  dialect?: Partial<Dialect>
}

const USUAL_DIALECT: Dialect = {
  api: 'chat',
  outputLimitField: 'max_tokens',
  asksForUsage: true,
  seesImages: true,
  requiresReasoning: false,
  requiresSignature: false,
  replaysSigned: 'always',
  keepsCallIds: false,
  marksCache: false,
  overflowsSilently: false,
}

const cloud = { local: false, fallbackWindow: 128_000 }

export const OPENAI_ADDRESS = 'https://api.openai.com/v1'

export const PRESETS: readonly Preset[] = [
  {
    ...cloud,
    id: 'openai',
    name: 'OpenAI',
    addresses: [OPENAI_ADDRESS],
    catalog: 'openai',
    dialect: { api: 'responses', outputLimitField: 'max_completion_tokens' },
  },
  {
    ...cloud,
    id: 'anthropic',
    name: 'Anthropic',
    addresses: ['https://api.anthropic.com/v1'],
    catalog: 'anthropic',
    fallbackWindow: 200_000,
  },
  {
    ...cloud,
    id: 'gemini',
    name: 'Gemini',
    addresses: ['https://generativelanguage.googleapis.com/v1beta/openai'],
    catalog: 'google',
    dialect: { requiresSignature: true },
  },
  { ...cloud, id: 'openrouter', name: 'OpenRouter', addresses: ['https://openrouter.ai/api/v1'] },
  {
    ...cloud,
    id: 'deepseek',
    name: 'DeepSeek',
    addresses: ['https://api.deepseek.com'],
    catalog: 'deepseek',
    dialect: { requiresReasoning: true },
  },
  {
    ...cloud,
    id: 'qwen',
    name: 'Qwen',
    addresses: [
      'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
      'https://dashscope.aliyuncs.com/compatible-mode/v1',
    ],
  },
  {
    ...cloud,
    id: 'kimi',
    name: 'Kimi',
    addresses: ['https://api.moonshot.ai/v1', 'https://api.moonshot.cn/v1'],
    catalog: 'moonshotai',
    dialect: { requiresReasoning: true, keepsCallIds: true },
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
    dialect: { overflowsSilently: true },
  },
  { id: 'ollama', name: 'Ollama', addresses: ['http://127.0.0.1:11434/v1'], local: true, fallbackWindow: 4096 },
  { id: 'lmstudio', name: 'LM Studio', addresses: ['http://127.0.0.1:1234/v1'], local: true, fallbackWindow: 4096 },
  { id: 'llamacpp', name: 'llama.cpp', addresses: ['http://127.0.0.1:8080/v1'], local: true },
  { id: 'vllm', name: 'vLLM', addresses: ['http://127.0.0.1:8000/v1'], local: true },
  CUSTOM_PRESET,
]

/** Differences that follow a model through any gateway, or through the one named. */
const MODEL_DIALECTS: { model: RegExp; preset?: string; dialect: Partial<Dialect> }[] = [
  { model: /claude/i, dialect: { replaysSigned: 'same-prefix' } },
  { model: /^anthropic\//, preset: 'openrouter', dialect: { marksCache: true } },
  { model: /^(gpt-([5-9]|\d\d)|o\d)/, dialect: { outputLimitField: 'max_completion_tokens' } },
  { model: /^(deepseek|kimi)-/i, preset: 'custom', dialect: { requiresReasoning: true } },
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

export function dialectOf(preset: Preset, model: string): Dialect {
  const rules = MODEL_DIALECTS.filter((rule) => rule.model.test(model) && (rule.preset ?? preset.id) === preset.id)
  return Object.assign({ ...USUAL_DIALECT }, preset.dialect, ...rules.map((rule) => rule.dialect))
}
