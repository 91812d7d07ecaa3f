import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Llama, LlamaContext, LlamaModel } from 'node-llama-cpp'
import { messageOf } from '../../../../shared/errors.ts'
import { sizeText } from '../../../../shared/quantities.ts'
import { partsOf } from '../hub-names.ts'
import { totalMemory } from '../memory.ts'
import { type EngineOptions, type Library, Refused } from './protocol.ts'

/** A window takes its memory at once, whether or not a chat fills it. */
const DEFAULT_WINDOW = totalMemory() > 10e9 ? 32_768 : 16_384
const SMALLEST_WINDOW = 4096

/** Checks the file's header, and returns the window to ask for. */
export async function inspect(library: Library, { path, contextWindow }: EngineOptions): Promise<number> {
  const info = await library
    .readGgufFileInfo(path, { sourceType: 'filesystem', logWarnings: false })
    .catch((error) => Promise.reject(new Refused({ reason: 'broken', detail: messageOf(error) })))
  const { size } = await stat(path)
  if (info.tensorInfo?.some(({ fileOffset }) => fileOffset >= size)) {
    throw new Refused({ reason: 'broken', detail: `it ends after ${size} bytes` })
  }
  const trained = info.architectureMetadata.context_length
  if (!trained) throw new Refused({ reason: 'unsupported', detail: String(info.metadata.general?.architecture) })
  return Math.min(trained, contextWindow ?? DEFAULT_WINDOW)
}

/** Loads the model, with as much of it on the GPU as fits, and a context of `window` tokens or as many as fit. */
export async function load(
  library: Library,
  { path, useGpu, threads }: EngineOptions,
  window: number,
  onProgress: (done: number) => void,
): Promise<{ model: LlamaModel; context: LlamaContext }> {
  // The library's errors say only that loading failed. The cause is in llama.cpp's log.
  let complaint = ''
  const llama = await library
    .getLlama({
      build: 'never',
      gpu: useGpu ? 'auto' : false,
      progressLogs: false,
      logLevel: library.LlamaLogLevel.error,
      logger: (_, line) => (complaint ||= line.trim()),
    })
    .catch((error) => Promise.reject(new Refused({ reason: 'no-engine', detail: messageOf(error) })))
  // The library's own choice is at least four, and threads that share a core wait for each other at every step.
  llama.maxThreads = threads ?? Math.min(llama.cpuMathCores, navigator.hardwareConcurrency)

  // Trying a GPU that is not there leaves a complaint too.
  complaint = ''
  try {
    await checkMemory(llama, path)
    const model = await llama.loadModel({
      modelPath: path,
      gpuLayers: { fitContext: { contextSize: window } },
      onLoadProgress: onProgress,
    })
    const context = await model.createContext({ contextSize: { min: Math.min(SMALLEST_WINDOW, window), max: window } })
    return { model, context }
  } catch (error) {
    if (error instanceof Refused) throw error
    const detail = complaint || messageOf(error)
    const lacksMemory = error instanceof library.InsufficientMemoryError || /allocate|out of memory/i.test(detail)
    const isUnknown = /unknown|unsupported|not supported/i.test(detail)
    throw new Refused({ reason: lacksMemory ? 'no-memory' : isUnknown ? 'unsupported' : 'broken', detail })
  }
}

/** Weights are mapped from the file, so a model that is too large would load, and then keep the disk busy for hours. */
async function checkMemory(llama: Llama, path: string): Promise<void> {
  const folder = dirname(path)
  const parts = await Promise.all(
    partsOf(basename(path), await readdir(folder)).map((name) => stat(join(folder, name))),
  )
  const bytes = parts.reduce((sum, { size }) => sum + size, 0)
  const vram = await llama.getVramState()
  const memory = totalMemory() + vram.total - vram.unifiedSize
  if (bytes > memory) throw new Refused({ reason: 'no-memory', detail: `${sizeText(bytes)} > ${sizeText(memory)}` })
}
