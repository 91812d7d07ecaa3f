import type { TFunction } from 'i18next'
import type { DownloadProgress, EngineProgress, LocalModel } from './contract/local-models.ts'
import { sizeText } from './quantities.ts'

export function downloadText(t: TFunction, progress: Omit<DownloadProgress, 'name'>): string {
  const { stage, receivedBytes, bytes, secondsLeft } = progress
  if (stage === 'checking') return t('localModels.progress.checking')
  const sizes = { received: sizeText(receivedBytes), size: sizeText(bytes) }
  if (secondsLeft === undefined) return t('localModels.progress.received', sizes)
  return secondsLeft < 90
    ? t('localModels.progress.secondsLeft', { ...sizes, count: secondsLeft })
    : t('localModels.progress.minutesLeft', { ...sizes, count: Math.round(secondsLeft / 60) })
}

export function engineText(t: TFunction, { stage, done }: EngineProgress): string {
  return t(`localModels.progress.${stage}`, { percent: Math.floor(done * 100) })
}

export function stateText(t: TFunction, { source, state }: LocalModel): string {
  return t(`localModels.states.${source === 'file' && state === 'absent' ? 'missing' : state}`)
}

/** What set-up suggests: the model that the user has begun with, or else the recommended one. */
export function modelToOffer(models: LocalModel[]): LocalModel | undefined {
  const begun = ['downloading', 'partial', 'ready'].map((wanted) => models.find(({ state }) => state === wanted))
  return begun.find(Boolean) ?? models.find(({ recommended }) => recommended)
}

/** How a model's name is shown: a file by its name alone. */
export function shortName(model: string): string {
  return /^(\/|[a-z]:\\|\\\\).*\.gguf$/i.test(model) ? model.replace(/^.*[/\\]|\.gguf$/gi, '') : model
}
