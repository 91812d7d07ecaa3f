import type { EngineProgress } from '../../../../shared/contract/local-models.ts'
import type { RawReply } from '../../backend.ts'
import type { ModelProgress, ModelRequest } from '../../service.ts'

/** node-llama-cpp can only be loaded with `import()`, so the engine's files are handed it. */
export type Library = typeof import('node-llama-cpp')

/** One process runs one model, in one way. */
export interface EngineOptions {
  path: string
  /** A file that was replaced needs a new process. */
  modified: number
  /** The window that the user chose, in tokens. */
  contextWindow?: number
  useGpu: boolean
  threads?: number
  temperature?: number
}

export type EngineEvent = Extract<ModelProgress, { delta: string }> | ({ type: 'progress' } & EngineProgress)

/** Errors lose their class between processes, so the engine names what went wrong. */
export type Refusal =
  | { reason: 'overflow'; requestTokens: number; contextWindow: number }
  | { reason: 'stopped' }
  | { reason: 'broken' | 'unsupported' | 'no-memory' | 'no-engine' | 'failed'; detail: string }

export type Answer<Value> = { value: Value } | { refusal: Refusal }

export class Refused extends Error {
  readonly refusal: Refusal

  constructor(refusal: Refusal) {
    super(refusal.reason)
    this.refusal = refusal
  }
}

export interface EngineCalls {
  /** Reads only the file's header. */
  contextWindow(): Promise<Answer<number>>
  complete(id: number, request: ModelRequest): Promise<Answer<RawReply & { contextWindow: number }>>
  abort(id: number): void
}

export interface CoreCalls {
  event(id: number, event: EngineEvent): void
}
