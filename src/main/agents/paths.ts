import { posix } from 'node:path'
import { fail } from '../../shared/errors.ts'
import type { Entry } from '../git/objects.ts'
import type { Snapshot } from '../git/trees.ts'
import { MAX_NAME_BYTES, MAX_PATH_DEPTH, MAX_PATH_LENGTH } from './limits.ts'

export const CONFIG = 'agent.json'
export const PERSONA = 'persona.md'
export const PRINCIPLES = 'principles.md'
export const PROTECTIONS = '_protected-paths.yaml'
export const PERMISSIONS = 'tools/permissions.yaml'
export const MCP_SERVERS = 'tools/mcp.json'

export const WELL_KNOWN: string[] = [CONFIG, PERSONA, PRINCIPLES, PROTECTIONS, PERMISSIONS, MCP_SERVERS]
const FOLDERS = ['memory', 'skills', 'checks', 'routines', 'tools']

/** Names that some system cannot store, or takes for another file: streams, short names, devices. */
const UNPORTABLE =
  /[\p{Cc}\p{Cs}\p{Bidi_Control}<>:"|?*]|~\d+(\.\w{0,3})?$|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu

/** The same for all spellings that some file system takes for one name. */
export function foldPath(path: string): string {
  return path
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .toUpperCase()
    .toLowerCase()
}

/** Refuses a path that leads out of the agent's folder or into `.git`, whether it came from a person or a git tree. */
export function assertInsideAgent(path: string): void {
  const escapes = (name: string): boolean => /^(\.git|\.?git~\d)?[. ]*(:.*)?$/.test(name)
  if (/^[a-z]:/i.test(path) || foldPath(path).split(/[/\\]/).some(escapes)) {
    throw fail('forbidden', 'gate.errors.outsideAgent', { path })
  }
}

function normalisePath(given: string): string {
  if (given.length > MAX_PATH_LENGTH) throw fail('invalid', 'gate.errors.pathTooLong', { path: given.slice(0, 80) })
  const path = posix.normalize(given.trim().replaceAll('\\', '/')).replace(/(?<=.)\/$/, '')
  assertInsideAgent(path)
  const names = path.split('/')
  if (names.length > MAX_PATH_DEPTH || names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) {
    throw fail('invalid', 'gate.errors.pathTooLong', { path: path.slice(0, 80) })
  }
  return path
}

/** Resolves paths that differ only in case or Unicode form to one: that in `version`, or else the first one given. */
export function createPathResolver(version: Snapshot): (given: string) => Promise<string> {
  const namesByFolder = new Map<string, Map<string, string>>()

  async function resolveName(folder: string, entry: Entry | undefined, name: string): Promise<string> {
    const tree = await version.children(entry)
    if (tree.has(name)) return name
    const known = folder === '' ? [...FOLDERS, ...WELL_KNOWN] : []
    if (folder === 'tools') known.push(posix.basename(PERMISSIONS), posix.basename(MCP_SERVERS))
    const names = namesByFolder.get(folder) ?? new Map([...known, ...tree.keys()].map((one) => [foldPath(one), one]))
    namesByFolder.set(folder, names)
    const folded = foldPath(name).replace(/(?<![. ])[. ]+$/, '')
    if (!names.has(folded)) {
      if (UNPORTABLE.test(name)) throw fail('invalid', 'gate.errors.badName', { name })
      names.set(folded, name)
    }
    return names.get(folded) as string
  }

  return async (given) => {
    let path = ''
    let entry: Entry | undefined = version.root
    for (const written of normalisePath(given).split('/')) {
      const name = await resolveName(path, entry, written)
      entry = (await version.children(entry)).get(name)
      path = path ? `${path}/${name}` : name
    }
    return path
  }
}

export const routinePathOf = (name: string): string => `routines/${name}.yaml`
export const routineNameOf = (path: string): string | undefined => /^routines\/([^/]+)\.yaml$/.exec(path)?.[1]

/** `skills/<name>` for a file of a skill. */
export function skillFolderOf(path: string): string | undefined {
  return /^skills\/[^/]+(?=\/)/.exec(path)?.[0]
}
