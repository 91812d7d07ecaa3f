import { z } from 'zod'
import { method } from './method.ts'
import { addressSchema } from './settings.ts'

export const HUGGING_FACE = 'https://huggingface.co'
/** A public mirror that can be reached from mainland China. */
export const CHINA_MIRROR = 'https://hf-mirror.com'

/** A model for the built-in engine. */
export interface LocalModel {
  /** What follows `local:` in `PRENTICE_MODEL`. For the user's own file, its path. */
  name: string
  title: string
  /** From Prentice's short list, from elsewhere on the hub, or a file that the user keeps. */
  source: 'listed' | 'hub' | 'file'
  state: 'absent' | 'partial' | 'downloading' | 'ready'
  bytes: number
  receivedBytes: number
  /** Whether this computer's memory holds it, beside a chat and other programs. */
  fits: boolean
  recommended: boolean
}

export interface LocalOverview {
  models: LocalModel[]
  memoryBytes: number
  /** Where downloads are kept. */
  folder: string
  /** Where downloads come from. */
  hub: string
  /** `HF_ENDPOINT` decides the hub, whatever is saved. */
  hubFromEnvironment: boolean
  useGpu: boolean
}

export interface DownloadProgress {
  name: string
  stage: 'receiving' | 'checking'
  receivedBytes: number
  bytes: number
  secondsLeft?: number
}

export interface EngineProgress {
  /** Loading the model into memory, or reading what the cache lacks of a request. */
  stage: 'loading' | 'reading'
  /** From 0 to 1. */
  done: number
}

const named = z.object({ name: z.string().trim().min(1).max(4096) })

export const localModelMethods = {
  list: method(() => z.void()).returns<LocalOverview>(),
  /**
   * Takes a listed name, or a Hugging Face name or address. It goes on from what an earlier try left, and replies when
   * the model is ready, or with nothing if it was paused. With no default model, this one becomes it.
   */
  download: method(() => named).returns<LocalModel | undefined>(),
  pause: method(() => named).returns<void>(),
  /** Lists a GGUF file where it is, without copying it. */
  addFile: method(() => z.object({ path: z.string().trim().min(1).max(4096) })).returns<LocalModel>(),
  /** Deletes a download. The user's own file is only taken off the list. */
  remove: method(() => named).returns<LocalModel>(),
  configure: method(() => z.object({ hub: addressSchema.optional(), useGpu: z.boolean().optional() })).returns<void>(),
}

export interface LocalModelEvents {
  'localModels.changed': undefined
  'localModels.downloading': DownloadProgress
  /** `chatId` is missing for a request that belongs to no chat. */
  'localModels.progress': EngineProgress & { chatId?: string }
}
