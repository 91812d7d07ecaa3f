import { existsSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { isInside } from '../../base/paths.ts'
import { isInPrenticeHome, locate, type Places } from '../permissions/places.ts'
import type { Policy } from './policy.ts'

const MAX_CHECKED_WORDS = 300
const MAX_NAMED_PATHS = 5

const FILE_ERROR = /No such file|ENOENT|Not a directory|Permission denied|EACCES|not found|not permitted/i
const WRITE_ERROR =
  /^(?!.*(config file|unable to (unlink|create file))).*(Read-only file system|resource busy|\/var\/tmp\/.*No space left)/im
const WORD = /"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|((?:\\.|[^\s"'`=:;,|&<>()[\]‘’])+)/g

const ASK = 'call again with unsandboxed: true, and the user will be asked'

/** What a failed program prints when the sandbox is the cause, and the limit that it met. */
const SYMPTOMS: [RegExp, string][] = [
  [
    /publickey|Host key verification|could not read Username|failed to sign|gh auth login|ENEEDAUTH|Unable to locate credentials/i,
    "The sandbox hides the user's keys and logins.",
  ],
  [
    /Could not resolve host|name resolution|Network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND/i,
    'The sandbox reaches the network only through the proxy in $HTTPS_PROXY and $ALL_PROXY, and has no DNS.',
  ],
  [
    /Connection refused|ECONNREFUSED|Failed to connect to localhost/i,
    "In the sandbox, localhost has only the servers of this command and of the chat's running jobs. HTTP clients reach the user's computer as 127.0.0.1.",
  ],
  [
    /Docker daemon|\.sock\b|\.s\.PGSQL|connect to (the )?bus|open display/i,
    "The sandbox hides other programs' sockets.",
  ],
  [
    /Operation not permitted|EPERM|no new privileges|new namespace|No usable sandbox/i,
    'The sandbox may have refused this: it allows no sudo, no sandbox of its own, and no writes outside the working folder.',
  ],
]

export interface Finished {
  /** None for a code skill. */
  command?: string
  output: string
  hasFailed: boolean
  env: NodeJS.ProcessEnv
}

/** For the model: where the sandbox was in the way, and what to ask for. A hidden file looks just like a missing one. */
export function explain(finished: Finished, places: Places, policy: Policy): string[] {
  const { command, output, hasFailed } = finished
  const isWrite = WRITE_ERROR.test(output) || (hasFailed && /EROFS|EBUSY/.test(output))
  const { existing, missing } = hiddenPathsIn(finished, places, policy)
  const [own, others] = [true, false].map((isOwn) =>
    existing.filter((path) => isInPrenticeHome(path, places) === isOwn).slice(0, MAX_NAMED_PATHS),
  )
  const remedy = command ? `If it needs that, ${ASK}.` : 'A code skill cannot leave it.'
  const notes = [
    others?.length &&
      `The sandbox hides ${others.join(', ')}: from inside, that looks missing or empty. ${
        command
          ? `To read there, call again with read: ${JSON.stringify(others)}, and the user will be asked.`
          : "The skill must list it under its needs' paths, and the user must trust it again."
      }`,
    own?.length && `The sandbox hides Prentice's own data: ${own.join(', ')}.`,
    (isWrite || (hasFailed && missing.length && !existing.length)) &&
      `The sandbox allows writes only in the working folder (but not to git's config and hooks, from a background job not to .git at all, and not to other files that programs run unasked) and in $TMPDIR, which replaces /tmp. ${remedy}`,
    ...SYMPTOMS.map(([symptom, limit]) => hasFailed && symptom.test(output) && `${limit} ${remedy}`),
    hasFailed &&
      !policy.allowsSockets &&
      /EPERM|not permitted/.test(output) &&
      'Unix sockets are off here: they need bubblewrap 0.8, and a working folder and read rules that do not hold all of ~.',
  ]
  return notes.filter((note) => typeof note === 'string')
}

/** The hidden paths that the command or its errors name. A `missing` one is not there, but its hidden folder is. */
function hiddenPathsIn(
  { command = '', output, hasFailed, env }: Finished,
  places: Places,
  { canRead }: Policy,
): { existing: string[]; missing: string[] } {
  const errors = output.split('\n').filter((line) => FILE_ERROR.test(line))
  // After `cd`, there is no telling where a relative path starts.
  const isCertain = (word: string): boolean => hasFailed || !word.startsWith('..') || !/\bcd\s/.test(command)
  const programs = errors.flatMap((line) => /([\w.+-]{1,100}): (?:command )?not found/.exec(line)?.[1] ?? [])
  const words = new Set([
    ...pathsNamedIn(command).filter(isCertain),
    // These may be links in the working folder, or on the PATH.
    ...wordsIn(errors.join('\n')),
    ...programs.flatMap((name) => env.PATH?.split(delimiter).map((folder) => join(folder, name)) ?? []),
    ...(hasFailed ? wordsIn(output).filter(isPath) : []),
  ])
  const hiddenAmong = (some: string[]): string[] =>
    some.slice(0, MAX_CHECKED_WORDS).flatMap((word) => {
      try {
        const path = locate(word, places)
        return canRead(path) ? [] : path
      } catch {
        // It is too long for a path, or a loop of links.
        return []
      }
    })
  const hidden = new Set(hiddenAmong([...words]))
  // Permission to read a folder would not help a write that failed there.
  const writeErrors = output.split('\n').filter((line) => WRITE_ERROR.test(line))
  const written = hiddenAmong(wordsIn(writeErrors.join('\n'))).flatMap((path) => [path, dirname(path)])
  const existing = [...hidden].filter((path) => existsSync(path) && !written.includes(path))
  // Asking for a folder covers what is in it, but `~` is too much to ask for.
  const folders = existing.filter((path) => !isInside(places.userHome, path))
  return {
    existing: existing.filter((path) => !folders.some((folder) => folder !== path && isInside(path, folder))),
    missing: [...hidden].filter((path) => !existsSync(path) && dirname(path) !== '/' && existsSync(dirname(path))),
  }
}

/** The words of a command that look like paths outside the working folder. */
export function pathsNamedIn(command: string): string[] {
  return wordsIn(command.replaceAll(/\$(HOME\b|\{HOME\})/g, '~'))
    .filter(isPath)
    .slice(0, MAX_CHECKED_WORDS)
}

function isPath(word: string): boolean {
  return /^(~$|~\/|\/[^/]|\.\.$|\.\.\/)/.test(word)
}

function wordsIn(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(([, double, single, backticks, bare]) => {
    const quoted = double ?? single ?? backticks
    return quoted ? [quoted, ...wordsIn(quoted)] : (bare ?? '').replaceAll(/\\(.)/g, '$1').replace(/\/[^/]*[*?].*/, '')
  })
}
