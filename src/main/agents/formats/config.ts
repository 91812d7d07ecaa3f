import { z } from 'zod'
import type { AgentConfig } from '../../../shared/contract/agents.ts'
import { effortSchema, modelRefSchema } from '../../../shared/contract/settings.ts'
import { CONFIG } from '../paths.ts'
import { parseFile } from './parse.ts'

const names = z.array(z.string()).default([])

// Loose, so that keys written by a newer release survive.
const configSchema = z.looseObject({
  name: z.string().trim().min(1).optional(),
  model: modelRefSchema.nullish(),
  effort: effortSchema.nullish(),
  skills: z
    .looseObject({ folders: names, disabled: names, pinned: names, preloaded: names, model_invocable: names })
    .prefault({}),
})

export function parseConfig(text: string | undefined, defaultName: string): AgentConfig {
  const config = parseFile(CONFIG, () => configSchema.parse(JSON.parse(text ?? '{}')))
  return {
    ...config,
    name: config.name ?? defaultName,
    model: config.model ?? undefined,
    effort: config.effort ?? undefined,
  }
}

/** The text of `agent.json` with these keys set, and all others as they were. */
export function withConfig(text: string | undefined, values: object): string {
  const config: object = parseFile(CONFIG, () => JSON.parse(text ?? '{}'))
  return `${JSON.stringify({ ...config, ...values }, null, 2)}\n`
}
