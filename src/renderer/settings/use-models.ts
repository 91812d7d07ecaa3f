import type { ModelOverview } from '../../shared/contract/models.ts'
import { api } from '../lib/api.ts'
import { type Query, useQuery } from '../lib/use-query.ts'

/** The providers and the default model. Without a `defaultModel`, a new chat has nothing to talk to. */
export function useModels(): Query<ModelOverview> {
  return useQuery(api.models.overview, undefined, [
    'settings.changed',
    'settings.secretsChanged',
    'localModels.changed',
  ])
}
