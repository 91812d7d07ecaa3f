import { z } from 'zod'
import { method } from './method.ts'
import { EFFORTS, SEARCH_SERVICES } from './names.ts'

export const modelRefSchema = z.object({ provider: z.string().min(1), model: z.string().min(1) })

/** A model of one configured provider. */
export type ModelRef = z.infer<typeof modelRefSchema>

/** An http(s) address that holds no credentials, since settings are shown and backed up. */
export const addressSchema = z
  .string()
  .trim()
  .regex(
    /^https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$/i,
    'Expected an address such as https://host/v1, with no password or query',
  )
  .refine((address) => URL.canParse(address), 'Not a valid address')

export const USUAL_OUTPUT_LIMIT = 32_000

export const RANGES = {
  contextWindow: { min: 1000, max: 100_000_000 },
  stepLimit: { min: 1, max: 1000 },
  compactAt: { min: 0.3, max: 0.95 },
  recentMessages: { min: 0, max: 200 },
  maxOutputTokens: { min: 256, max: 1_000_000 },
  catalogTokens: { min: 200, max: 50_000 },
  undoGigabytes: { min: 1, max: 10_000 },
  undoDays: { min: 1, max: 3650 },
}

function within(name: keyof typeof RANGES): z.ZodNumber {
  return z.number().min(RANGES[name].min).max(RANGES[name].max)
}

export const contextWindowSchema = within('contextWindow').int()

/** A choice as someone typed it into the file. */
const typedWord = z.string().trim().toLowerCase()

export const effortSchema = typedWord.pipe(z.enum(EFFORTS))

/** The APIs that a provider may speak. */
export const API_NAMES = ['chat', 'responses', 'messages'] as const

export type ApiName = (typeof API_NAMES)[number]

export const providerSchema = z.looseObject({
  id: z.string().min(1),
  name: z.string().min(1).optional(),
  /** Whose differences to allow for. By default, those of the preset that has this address. */
  preset: z.string().optional(),
  baseUrl: addressSchema,
  api: typedWord.pipe(z.enum(API_NAMES)).optional(),
  /** Overrides, in tokens, by model. */
  contextWindows: z.record(z.string(), contextWindowSchema).optional(),
  /** How long the server may stay silent before the request counts as stalled. */
  idleSeconds: z.number().positive().max(86_400).optional(),
  /** For a server that ends whole replies without saying why. */
  omitsFinishReason: z.boolean().optional(),
})

export type ProviderSettings = z.infer<typeof providerSchema>

const localModelsSchema = z.looseObject({
  /** A mirror of Hugging Face to download from. */
  hub: addressSchema.optional(),
  useGpu: z.boolean().optional(),
  /** GGUF files that the user keeps elsewhere. */
  files: z.array(z.string()).optional(),
  contextWindows: providerSchema.shape.contextWindows,
})

export type LocalModelSettings = z.infer<typeof localModelsSchema>

const preferences = {
  language: z.enum(['system', 'en', 'zh']),
  theme: z.enum(['system', 'light', 'dark']),
  /** Rounds of tool calls in one turn, after which it waits for Continue. */
  stepLimit: within('stepLimit').int(),
  /** The share of the model's window that a request may fill before the chat is compacted. */
  compactAt: within('compactAt'),
  /** Messages that compaction keeps word for word. */
  recentMessages: within('recentMessages').int(),
  /** Tokens that the skill catalog may take. */
  catalogTokens: within('catalogTokens').int(),
  /** The longest reply, reasoning included. */
  maxOutputTokens: within('maxOutputTokens').int(),
  /** The size and the age that the undo store is kept within. */
  undoGigabytes: within('undoGigabytes').int(),
  undoDays: within('undoDays').int(),
  /** Lets low-risk memory changes apply themselves, with an Undo toast. */
  autoApplyMemory: z.boolean(),
  setupDone: z.boolean(),
}

// Loose, so that keys written by a newer release survive a save.
export const settingsSchema = z.looseObject({
  language: typedWord.pipe(preferences.language).default('system'),
  theme: typedWord.pipe(preferences.theme).default('system'),
  stepLimit: preferences.stepLimit.default(50),
  compactAt: preferences.compactAt.default(0.8),
  recentMessages: preferences.recentMessages.default(10),
  catalogTokens: preferences.catalogTokens.default(2000),
  maxOutputTokens: preferences.maxOutputTokens.default(USUAL_OUTPUT_LIMIT),
  undoGigabytes: preferences.undoGigabytes.default(10),
  undoDays: preferences.undoDays.default(30),
  autoApplyMemory: preferences.autoApplyMemory.default(false),
  defaultModel: modelRefSchema.optional(),
  providers: z
    .array(providerSchema)
    .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, 'Two providers have the same id')
    .default([]),
  localModels: localModelsSchema.optional(),
  /** Where `web_search` sends its queries. The address is that of the user's SearXNG. */
  search: z.object({ service: typedWord.pipe(z.enum(SEARCH_SERVICES)), address: addressSchema.optional() }).optional(),
  /** The first-run screen was finished or skipped. */
  setupDone: preferences.setupDone.default(false),
})

export type Settings = z.infer<typeof settingsSchema>

/** Values go in and never come out. */
export interface SecretList {
  /** Where a new key goes. While the keychain is `locked`, none can be read or saved. */
  storage: 'keychain' | 'locked' | 'file'
  /** How many keys were saved with no keychain at hand. */
  unencrypted: number
  file: string
  names: string[]
}

const secretName = z.string().min(1).max(5000)
export const secretValueSchema = z.string().trim().min(1).max(65_536)

export const settingsMethods = {
  get: method(() => z.void()).returns<Settings>(),
  update: method(() => z.strictObject(preferences).partial()).returns<Settings>(),
  secrets: method(() => z.void()).returns<SecretList>(),
  setSecret: method(() => z.object({ name: secretName, value: secretValueSchema })).returns<void>(),
  deleteSecret: method(() => z.object({ name: secretName })).returns<void>(),
}

export interface SettingsEvents {
  'settings.changed': Settings
  'settings.secretsChanged': undefined
}
