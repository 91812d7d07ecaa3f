import type { Phrase } from '../i18n/phrase.ts'

export const PLUGIN_PARTS = ['skills', 'commands', 'subagents', 'servers'] as const

/** The names of what a plugin brings. */
export type PluginParts = Record<(typeof PLUGIN_PARTS)[number], string[]>

export interface PluginSummary {
  parts: PluginParts
  /** What it has that has no effect here, and why. */
  leftOut: Phrase[]
  /** It has instructions for the start of every chat. */
  hasOpening: boolean
  /** Set if it has nothing that can be used, and so cannot be installed. */
  whyNot?: Phrase
}

/** A plugin that a source names but cannot give. It has an `address` to open in turn, or else a reason. */
export interface ListedPlugin {
  name: string
  description: string
  address?: string
  whyNot?: Phrase
}

export interface InstalledPlugin extends PluginSummary {
  name: string
  description: string
  path: string
  /** Missing for one that was not installed from anywhere. */
  source?: string
}
