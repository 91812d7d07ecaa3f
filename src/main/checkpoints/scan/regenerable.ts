import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { onDisk, statOf } from '../disk.ts'

/** From the Cache Directory Tagging Specification. Cargo, uv, pytest, mypy and ruff write it. */
const CACHE_SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55'
const MAX_TAG_BYTES = 4096
const PART_OF_VENV = /^(bin|scripts|lib|lib64|include|share|etc|man|pyvenv\.cfg|cachedir\.tag|\.gitignore|\.lock)$/i

/** Whether a tool can provably make all of this folder again. A name such as `build` or `dist` proves nothing. */
export function isRegenerable(folder: string, names: string[]): boolean {
  const name = basename(folder)
  if (name === 'node_modules') return statOf(join(dirname(folder), 'package.json')) !== undefined
  if (name === '__pycache__') return names.every((inside) => inside.endsWith('.pyc'))
  // `python -m venv .` makes an environment of a folder that also holds work.
  if (names.includes('pyvenv.cfg')) return names.every((inside) => PART_OF_VENV.test(inside))
  return names.includes('CACHEDIR.TAG') && isCacheTag(join(folder, 'CACHEDIR.TAG'))
}

function isCacheTag(path: string): boolean {
  const stats = statOf(path)
  if (!stats?.isFile() || stats.size > MAX_TAG_BYTES) return false
  return readFileSync(onDisk(path), 'latin1').startsWith(CACHE_SIGNATURE)
}
