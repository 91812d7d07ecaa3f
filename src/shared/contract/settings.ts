import { z } from 'zod'
import { method } from './method.ts'

export const modelRefSchema = z.object({ provider: z.string().min(1), model: z.string().min(1) })

/** A model of one configured provider. */
export type ModelRef = z.infer<typeof modelRefSchema>

const preferences = {
  language: z.enum(['system', 'en', 'zh']),
  theme: z.enum(['system', 'light', 'dark']),
  /** Rounds of tool calls in one turn, after which it waits for Continue. */
  stepLimit: z.int().min(1).max(1000),
  /** The share of the model's window that a request may fill before the chat is compacted. */
  compactAt: z.number().min(0.3).max(0.95),
  /** Messages that compaction keeps word for word. */
  recentMessages: z.int().min(0).max(200),
  /** Tokens that the skill catalog may take. */
  catalogTokens: z.int().min(200).max(50_000),
  /** Lets low-risk memory changes apply themselves, with an Undo toast. */
  autoApplyMemory: z.boolean(),
}

// Loose, so that keys written by a newer release survive a save.
export const settingsSchema = z.looseObject({
  language: preferences.language.default('system'),
  theme: preferences.theme.default('system'),
  stepLimit: preferences.stepLimit.default(50),
  compactAt: preferences.compactAt.default(0.8),
  recentMessages: preferences.recentMessages.default(10),
  catalogTokens: preferences.catalogTokens.default(2000),
  autoApplyMemory: preferences.autoApplyMemory.default(false),
  defaultModel: modelRefSchema.optional(),
})

export type Settings = z.infer<typeof settingsSchema>

export const settingsMethods = {
  get: method(z.void()).returns<Settings>(),
  update: method(z.strictObject(preferences).partial()).returns<Settings>(),
}

export interface SettingsEvents {
  'settings.changed': Settings
}
