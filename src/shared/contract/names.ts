// Apart from the contracts, so that a command or the page can use these without building every schema.
import type { PresetInfo } from './models.ts'

export const DEFAULT_AGENT = 'default'

/** What a suggested command needs in order to reach this agent. */
export const agentOption = (agentId: string): string => (agentId === DEFAULT_AGENT ? '' : ` --agent ${agentId}`)

/** The provider that `OPENAI_BASE_URL` and `OPENAI_API_KEY` describe. It is never saved. */
export const ENVIRONMENT_PROVIDER = 'environment'

/** The provider that stands for the built-in engine. It needs no setting up. */
export const BUILT_IN_PROVIDER = 'built-in'

export const CUSTOM_PRESET: PresetInfo = { id: 'custom', name: 'Custom', addresses: [], local: false }

/** How long a model that can reason should do so, from least to most. */
export const EFFORTS = ['off', 'low', 'medium', 'high', 'max'] as const

export type Effort = (typeof EFFORTS)[number]

export const SEARCH_SERVICES = ['tavily-free', 'tavily', 'brave', 'bocha', 'zhipu', 'searxng'] as const

/** As the value of a `commands` rule, it covers them all. */
export const EVERY_COMMAND = '...'

/** As the value of a `hosts` rule: the usual package registries, for commands. */
export const PACKAGE_REGISTRIES = 'package-registries'

/** As the value of a `hosts` rule: every public address, for `fetch_url`. */
export const PUBLIC_PAGES = 'public-pages'

/** What a check can expect of a reply. */
export const EXPECTATIONS = ['contains', 'not_contains', 'selects_skill', 'calls_tool', 'judge'] as const
