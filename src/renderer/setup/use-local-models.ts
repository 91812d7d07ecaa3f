import { useState } from 'react'
import type { DownloadProgress, LocalModel, LocalOverview } from '../../shared/contract/local-models.ts'
import { api, useEvent } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { type Query, useQuery } from '../lib/use-query.ts'
import { toast } from '../ui/toast.tsx'

export function useLocalModels(): Query<LocalOverview> {
  return useQuery(api.localModels.list, undefined, ['localModels.changed'])
}

/** The latest word of a running download: of that model, or else of any. */
export function useDownloadProgress(name?: string): DownloadProgress | undefined {
  const [progress, setProgress] = useState<DownloadProgress>()
  useEvent('localModels.downloading', (told) => (name === undefined || told.name === name) && setProgress(told))
  useEvent('localModels.changed', () => setProgress(undefined))
  return progress
}

/** A download outlasts the screen that started it, so its end is told in a toast. Gives nothing if it is paused. */
export async function downloadModel(name: string): Promise<LocalModel | undefined> {
  const model = await api.localModels.download({ name })
  if (model) toast(translator.t('localModels.isReady', { model: model.title }))
  return model
}
