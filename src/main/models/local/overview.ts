import { basename } from 'node:path'
import type { LocalModel } from '../../../shared/contract/local-models.ts'
import type { LocalDeps } from './deps.ts'
import { stemOf } from './hub-names.ts'
import { fitsMemory, LISTED, listedModel, recommendedFor } from './listed.ts'
import { totalMemory } from './memory.ts'
import { bytesOf, findStored, isWhole, type Stored, sizeOf, storedModels } from './store.ts'

type Facts = Omit<LocalModel, 'fits' | 'recommended'>

const judged = (facts: Facts): LocalModel => ({
  ...facts,
  fits: fitsMemory(facts.bytes),
  recommended: facts.name === recommendedFor(totalMemory()),
})

export function describeStored(model: Stored): LocalModel {
  const listed = listedModel(model.name)
  return judged({
    name: model.name,
    title: listed?.title ?? stemOf(model.files[0]?.path ?? ''),
    source: listed ? 'listed' : 'hub',
    state: isWhole(model) ? 'ready' : bytesOf(model).receivedBytes || !listed ? 'partial' : 'absent',
    ...bytesOf(model),
  })
}

export function describeFile(path: string): LocalModel {
  const bytes = sizeOf(path) ?? 0
  const title = basename(path).replace(/\.gguf$/i, '')
  return judged({ name: path, title, source: 'file', state: bytes ? 'ready' : 'absent', bytes, receivedBytes: bytes })
}

/** The short list, then other downloads, then the user's own files. */
export function localModels(deps: LocalDeps): LocalModel[] {
  const listed = LISTED.map(({ name, title, bytes }) => {
    const stored = findStored(deps, name)
    if (stored?.name === name) return describeStored(stored)
    return judged({ name, title, source: 'listed', state: 'absent', bytes, receivedBytes: 0 })
  })
  const others = storedModels(deps).filter(({ name }) => !listedModel(name))
  return [...listed, ...others.map(describeStored), ...(deps.settings.get().localModels?.files ?? []).map(describeFile)]
}

/** With the model in use, which may be a file that only the environment names. */
export function readyNames(deps: LocalDeps, inUse: string | undefined): string[] {
  const ready = localModels(deps).flatMap(({ name, state }) => (state === 'ready' ? [name] : []))
  return inUse === undefined || ready.includes(inUse) ? ready : [...ready, inUse]
}
