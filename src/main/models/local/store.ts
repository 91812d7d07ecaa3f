import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join, resolve, win32 } from 'node:path'
import { writeFile } from 'atomically'
import { z } from 'zod'
import { fail } from '../../../shared/errors.ts'
import { expandHome } from '../../base/paths.ts'
import type { LocalDeps } from './deps.ts'
import { chooseFile, parseHubName } from './hub-names.ts'
import { listedModel } from './listed.ts'

const MANIFEST_FILE = 'model.json'

const fileSchema = z.object({ path: z.string(), bytes: z.int(), sha256: z.string() })
const manifestSchema = z.object({
  name: z.string(),
  repo: z.string(),
  revision: z.string(),
  files: z.array(fileSchema).min(1),
})

/** Written as a download begins, so that it goes on with the same bytes even if the repository changes. */
export type Manifest = z.infer<typeof manifestSchema>
export type HubFile = z.infer<typeof fileSchema>

/** A download, whole or not. Each has a folder under `models/`. A file gets its name once its hash is checked. */
export interface Stored extends Manifest {
  folder: string
}

export const placeOf = ({ folder }: Stored, file: HubFile): string => join(folder, win32.basename(file.path))
export const partialPlaceOf = (model: Stored, file: HubFile): string => `${placeOf(model, file)}.partial`
export const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size

export const totalBytes = ({ files }: Manifest): number => files.reduce((sum, { bytes }) => sum + bytes, 0)

export function bytesOf(model: Stored): { bytes: number; receivedBytes: number } {
  const received = (file: HubFile): number => sizeOf(placeOf(model, file)) ?? sizeOf(partialPlaceOf(model, file)) ?? 0
  return {
    bytes: totalBytes(model),
    receivedBytes: model.files.reduce((sum, file) => sum + received(file), 0),
  }
}

export function isWhole(model: Stored): boolean {
  return model.files.every((file) => sizeOf(placeOf(model, file)) === file.bytes)
}

export function storedModels({ home }: LocalDeps): Stored[] {
  return (existsSync(home.models) ? readdirSync(home.models) : []).flatMap((entry) => {
    const folder = join(home.models, entry)
    try {
      return { ...manifestSchema.parse(JSON.parse(readFileSync(join(folder, MANIFEST_FILE), 'utf8'))), folder }
    } catch {
      // Not a download. One whose manifest is damaged can be downloaded again, and finds its files.
      return []
    }
  })
}

export async function storeManifest({ home }: LocalDeps, manifest: Manifest): Promise<Stored> {
  const folder = join(home.models, manifest.name.toLowerCase().replace(/[^\w.-]/g, '--'))
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`)
  return { ...manifest, folder }
}

/** By its own name, or by any other that would download it. */
export function findStored(deps: LocalDeps, name: string): Stored | undefined {
  const all = storedModels(deps)
  const exact = all.find((model) => model.name.toLowerCase() === name.toLowerCase())
  const wanted = listedModel(name) ?? parseHubName(name)
  if (exact || !wanted) return exact
  const ofRepo = all.filter(({ repo }) => repo.toLowerCase() === wanted.repo.toLowerCase())
  const firstFiles = ofRepo.map(({ files }) => files[0]?.path ?? '')
  return ofRepo[firstFiles.indexOf(chooseFile(wanted, firstFiles) ?? '')]
}

export function fullPath({ userHome }: LocalDeps, path: string): string {
  return resolve(expandHome(path, userHome))
}

/** The GGUF file to load for a name or a path. Nothing is ever downloaded for it. */
export function pathOfModel(deps: LocalDeps, name: string): string {
  const stored = findStored(deps, name)
  if (stored?.files[0] && isWhole(stored)) return placeOf(stored, stored.files[0])
  const path = fullPath(deps, name)
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path
  const isPath = /\.gguf$/i.test(name) ? !parseHubName(name)?.file : /^[./~]|\\/.test(name)
  if (!stored && isPath) throw fail('not-found', 'localModels.errors.noFile', { path })
  if (stored || listedModel(name) || parseHubName(name))
    throw fail('not-found', 'localModels.errors.notDownloaded', { name })
  throw fail('not-found', 'localModels.errors.unknownName', { name })
}
