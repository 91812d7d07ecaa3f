import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import { method } from './method.ts'
import {
  API_NAMES,
  type ApiName,
  addressSchema,
  contextWindowSchema,
  type ModelRef,
  modelRefSchema,
  secretValueSchema,
} from './settings.ts'

export interface PresetInfo {
  id: string
  name: string
  /** The first is the usual one; others are regions or plans. */
  addresses: readonly string[]
  /** Runs on the user's machine, and needs no key. */
  local: boolean
}

export interface Provider {
  id: string
  name: string
  preset: string
  baseUrl: string
  /** Unset, it is chosen automatically. */
  api?: ApiName
  hasKey: boolean
}

export interface ModelOverview {
  providers: Provider[]
  defaultModel?: ModelRef
  /** `PRENTICE_MODEL` decides the default, whatever is saved. */
  defaultFromEnvironment: boolean
}

export interface ModelDetails {
  /** In tokens; for a local server, the window that it really loaded. */
  contextWindow: number
  windowSource: 'environment' | 'settings' | 'server' | 'engine' | 'catalog' | 'guess'
  /** Unset where nobody tells. */
  seesImages?: boolean
  /** The size of request, in tokens, above which each token costs more. */
  priceStepsAt?: number
  /** Something the user should know, such as a window too small to work in. */
  warning?: Phrase
}

/** A provider as a form holds it. With an `id` and no `key`, the saved key is used, if the host is the same. */
const draftSchema = z.object({
  id: z.string().optional(),
  name: z.string().trim().max(100).optional(),
  preset: z.string().optional(),
  baseUrl: addressSchema,
  api: z.enum(API_NAMES).optional(),
  key: secretValueSchema.optional(),
})

export type ProviderDraft = z.infer<typeof draftSchema>

export const modelMethods = {
  presets: method(() => z.void()).returns<PresetInfo[]>(),
  overview: method(() => z.void()).returns<ModelOverview>(),
  /** What could be used at once: the environment's key, and model servers running on this machine. */
  detect: method(() => z.void()).returns<ProviderDraft[]>(),
  /** The ids of a provider's models, from the provider itself. */
  list: method(() => z.object({ provider: z.union([z.string(), draftSchema]) })).returns<string[]>(),
  /** Sends one short request that offers a tool. Throws the cause if it fails. */
  test: method(() =>
    z.object({ provider: z.union([z.string(), draftSchema]), model: z.string().min(1) }),
  ).returns<ModelDetails>(),
  /** Of that model, or else the default one. */
  details: method(() => modelRefSchema.optional()).returns<ModelDetails>(),
  saveProvider: method(() => draftSchema).returns<Provider>(),
  /** Deletes its key too. */
  removeProvider: method(() => z.object({ id: z.string() })).returns<void>(),
  setDefault: method(() => modelRefSchema).returns<void>(),
  /** With no `tokens`, the window is found automatically again. */
  setContextWindow: method(() => modelRefSchema.extend({ tokens: contextWindowSchema.optional() })).returns<void>(),
}

/** Providers are settings, so `settings.changed` announces their changes. */
export interface ModelEvents {}
