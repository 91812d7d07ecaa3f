import type { ModelDetails } from '../../shared/contract/models.ts'
import { contextWindowSchema } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'

/** The window that the user set for a model, in the environment or in Settings. */
export function chosenWindow(
  env: NodeJS.ProcessEnv,
  saved: Record<string, number> | undefined,
  model: string,
): Pick<ModelDetails, 'contextWindow' | 'windowSource'> | undefined {
  const given = env.PRENTICE_CONTEXT_WINDOW
  if (given) {
    const parsed = contextWindowSchema.safeParse(Number(given))
    if (!parsed.success) throw fail('invalid', 'models.badWindow', { value: given })
    return { contextWindow: parsed.data, windowSource: 'environment' }
  }
  const contextWindow = new Map(Object.entries(saved ?? {})).get(model)
  return contextWindow ? { contextWindow, windowSource: 'settings' } : undefined
}
