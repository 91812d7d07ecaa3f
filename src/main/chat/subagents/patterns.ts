import { relative, sep } from 'node:path'
import picomatch from 'picomatch'
import { BASH } from '../../base/known-tools.ts'
import { isInside } from '../../base/paths.ts'
import { plainWordsOf } from '../../tools/permissions/command-rules.ts'
import { locate } from '../../tools/permissions/places.ts'

type Places = Parameters<typeof locate>[1]

const FILE_TOOLS = ['read_file', 'write_file', 'edit_file', 'search_files']

/** Whether a pattern of an agent file, as in `Write(docs/**)`, allows a call. For other tools it allows none. */
export function coversCall(pattern: string, tool: string, args: Record<string, unknown>, places: Places): boolean {
  const text = (name: string): string => (typeof args[name] === 'string' ? args[name] : '')
  if (tool === BASH) return coversCommand(pattern, text('command').trim())
  if (tool === 'fetch_url') return coversAddress(pattern, text('url'))
  return FILE_TOOLS.includes(tool) && coversPath(pattern, locate(text('path'), places), places)
}

function coversCommand(pattern: string, command: string): boolean {
  const line = plainWordsOf(command)?.join(' ')
  return pattern === command || (line !== undefined && matchesLine(pattern, line))
}

/** `*` stands for any text. At the end, after a colon or a space, it stands for any arguments, or none. */
function matchesLine(pattern: string, line: string): boolean {
  const start = pattern.replace(/[: ]\*$/, '')
  const [first = '', ...parts] = (start === pattern ? `${start} ` : `${start} *`).split('*')
  const last = parts.pop()
  let rest = `${line} `
  if (last === undefined || !rest.startsWith(first)) return rest === first
  rest = rest.slice(first.length)
  for (const part of parts) {
    if (!rest.includes(part)) return false
    rest = rest.slice(rest.indexOf(part) + part.length)
  }
  return rest.endsWith(last)
}

function coversAddress(pattern: string, url: string): boolean {
  const domain = /^domain: *(.+)/.exec(pattern)?.[1]
  const host = URL.parse(url.includes('://') ? url : `https://${url}`)?.hostname
  return !!domain && !!host && picomatch.isMatch(host, domain, { nocase: true })
}

/** As in Claude Code: `//` starts at the disk's root and `/` at the working folder, and a bare name fits at any depth. */
function coversPath(pattern: string, path: string, places: Places): boolean {
  const anchored = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`
  const { base, glob } = picomatch.scan(anchored, { nonegate: true })
  const folder = locate(base, places)
  if (!isInside(path, folder)) return false
  return (
    !glob ||
    glob === '**' ||
    picomatch.isMatch(relative(folder, path).replaceAll(sep, '/'), [glob, `${glob}/**`], { dot: true, nonegate: true })
  )
}
