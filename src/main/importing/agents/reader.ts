import { existsSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { basename, extname, relative, sep } from 'node:path'
import { parseEnv } from 'node:util'
import JSON5 from 'json5'
import { parse as parseToml } from 'smol-toml'
import { parse as parseYaml } from 'yaml'
import type { LeftBehind } from '../../../shared/contract/importing.ts'
import { fail, failureOf, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { MAX_SETTINGS_BYTES } from '../../agents/limits.ts'
import { contractHome, isInside } from '../../base/paths.ts'
import { decodeText } from '../../text/decode.ts'
import { looksRandom } from '../../text/labelled-keys.ts'
import { isSecret } from '../../tools/mcp/secrets.ts'
import { type Fields, fieldsOf } from '../loose.ts'
import { childrenOf } from './home.ts'

/** Claude Code keeps its history of prompts in its settings. */
const MAX_CONFIG_BYTES = 50 * 2 ** 20

const PARSERS: Record<string, (text: string) => unknown> = {
  '.toml': parseToml,
  '.yaml': (text) => parseYaml(text, { merge: true, logLevel: 'error' }),
  '.env': parseEnv,
}

export type Reason = 'keys' | 'chats' | 'hooks' | 'heartbeat' | 'noTiming' | 'unknownFormat' | 'inPlace' | 'gone'

/** Reads another program's folder, never writes to it, and keeps the list of what stays behind. */
export interface Reader {
  /** A path as it is shown: inside the folder, or else from `~`. */
  nameOf(path: string): string
  /** Nothing if the path is absent. If `read` fails, that alone stays behind. */
  attempt<Value>(path: string, read: () => Promise<Value>): Promise<Value | undefined>
  text(path: string): Promise<string | undefined>
  /** JSON or JSON5, TOML, YAML or `.env`. */
  config(path: string): Promise<Fields>
  /** The keys in all settings that were read. */
  readonly keys: ReadonlySet<string>
  leave(name: string, reason: Reason | Phrase): void
  /** Lists those of these paths that exist. */
  leaveFiles(reason: Reason, ...paths: string[]): void
  /** The last entry lists the files that were never read. */
  leftBehind(): LeftBehind[]
}

export function createReader(folder: string, userHome: string): Reader {
  const left: LeftBehind[] = []
  const seen = new Set<string>()
  const keys = new Set<string>()

  function nameOf(path: string): string {
    const isOwn = path !== folder && isInside(path, folder)
    const name = isOwn ? relative(folder, path) : contractHome(path, userHome)
    return name.replaceAll(sep, '/')
  }

  function isThere(path: string): boolean {
    seen.add(relative(folder, path).split(sep)[0] ?? '')
    return existsSync(path)
  }

  const leave: Reader['leave'] = (name, reason) =>
    void left.push({ name, reason: typeof reason === 'string' ? phrase(`importing.left.${reason}`) : reason })

  const attempt: Reader['attempt'] = async (path, read) => {
    try {
      return isThere(path) ? await read() : undefined
    } catch (error) {
      const cause = messageOf(error)
      leave(nameOf(path), error instanceof PrenticeError ? failureOf(error) : phrase('importing.unreadable', { cause }))
      return undefined
    }
  }

  async function textAt(path: string, limit: number): Promise<string> {
    const stats = await stat(path)
    if (!stats.isFile()) throw fail('invalid', 'common.errors.notText', { file: basename(path) })
    if (stats.size > limit)
      throw fail('invalid', 'gate.errors.fileTooLarge', { path: basename(path), megabytes: limit / 2 ** 20 })
    return decodeText(await readFile(path), basename(path)).replace(/\r\n?/g, '\n')
  }

  async function configAt(path: string): Promise<unknown> {
    const text = await textAt(path, MAX_CONFIG_BYTES)
    try {
      return text.trim() && (PARSERS[extname(path) || basename(path)] ?? JSON5.parse)(text)
    } catch {
      // The parsers quote the text around a mistake, which may be part of a secret.
      throw fail('invalid', 'importing.left.malformed')
    }
  }

  return {
    nameOf,
    attempt,
    leave,
    text: (path) => attempt(path, () => textAt(path, MAX_SETTINGS_BYTES)),
    keys,
    async config(path) {
      const config = fieldsOf(await attempt(path, () => configAt(path)))
      for (const key of keysIn(config)) keys.add(key)
      return config
    },
    leaveFiles(reason, ...paths) {
      const names = paths.filter(isThere).map(nameOf)
      if (names.length > 0) leave(names.join(', '), reason)
    },
    leftBehind() {
      const rest = childrenOf(folder).map((path) => basename(path))
      const name = rest.filter((one) => !seen.has(one)).join(', ')
      return name ? [...left, { name, reason: phrase('importing.left.rest') }] : left
    },
  }
}

/** At any depth. Settings also call ordinary names a `key`, so only a password need not look random. */
function keysIn(config: Fields): string[] {
  const keys: string[] = []
  const objects = new Set<object>([config])
  for (const object of objects) {
    for (const [name, value] of Object.entries(object)) {
      if (typeof value === 'object' && value !== null) objects.add(value)
      if (typeof value !== 'string' || value.includes('${') || !isSecret(name, value)) continue
      if (/password$/i.test(name) || looksRandom(value)) keys.push(value)
    }
  }
  return keys
}
