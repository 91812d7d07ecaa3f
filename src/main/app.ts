import type { Api } from '../shared/contract/index.ts'
import type { Language } from '../shared/i18n/translator.ts'
import { createCore } from './core/create-core.ts'
import type { EventBus } from './base/events.ts'
import type { AppOptions } from './core/options.ts'
import { createSkillLoader, type SkillLoader } from './skills/loader.ts'

export type { Api, AppEvent, Events } from '../shared/contract/index.ts'
export { PrenticeError } from '../shared/errors.ts'
export type { AppOptions }

export interface App {
  /** Every method of the contract, called as the owner; from the agent's own shell, as the agent. */
  api: Api
  skills: SkillLoader
  on: EventBus['on']
  language(): Language
  /** Stops running turns, watchers and servers, and closes the database. */
  close(): Promise<void>
}

/** One running Prentice. Any number may share a home, in one process or many. */
export function createApp(options: AppOptions = {}): App {
  const core = createCore({ cwd: process.cwd(), ...options })
  const role = core.env.PRENTICE_TOKEN ? core.agents.roleOfProcess() : 'owner'
  const api = core.apiFor({ role, via: options.via ?? 'library' })
  return {
    api,
    skills: createSkillLoader(api, options.agent),
    on: core.events.on,
    language: core.language,
    close: core.close,
  }
}
