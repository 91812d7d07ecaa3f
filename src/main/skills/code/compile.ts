import { transform } from 'sucrase'
import { messageOf } from '../../../shared/errors.ts'
import { decodeText } from '../../text/decode.ts'
import type { RunnerRequest } from './runner.ts'
import { readUnchanged, type Snapshot } from './snapshot.ts'

/**
 * Transpiles the entry and the TypeScript files from exactly the bytes that the snapshot stands for. Unlike Node's own
 * type stripping, this drops imports that are used only as types. A file's error matters only if it is imported.
 */
export async function compile(snapshot: Snapshot): Promise<RunnerRequest['compiled']> {
  const compiled: RunnerRequest['compiled'] = {}
  for (const [path, digest] of snapshot.files) {
    const isOwnTypeScript = /\.[cm]?ts$/.test(path) && !path.includes('node_modules/')
    if (digest.startsWith('link:') || !(isOwnTypeScript || path === snapshot.entry)) continue
    const bytes = await readUnchanged(snapshot, path)
    try {
      const options = { filePath: path, disableESTransforms: true }
      compiled[path] = { code: transform(decodeText(bytes, path), { ...options, transforms: ['typescript'] }).code }
    } catch (error) {
      compiled[path] = { error: messageOf(error) }
    }
  }
  return compiled
}
