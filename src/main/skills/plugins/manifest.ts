import { posix } from 'node:path'
import type { PromptKind } from '../../base/guidance.ts'

export const PLUGIN_FOLDER = '.claude-plugin'
export const MARKETPLACE = '.claude-plugin/marketplace.json'

export type Manifest = Record<string, unknown>

/** The paths that a manifest gives under one key, without those that lead out of the plugin. Its root is ''. */
export function pathsIn(value: unknown): string[] {
  return [value]
    .flat()
    .filter((path) => typeof path === 'string')
    .map((path) => posix.join('.', path.replace('${CLAUDE_PLUGIN_ROOT}', '')).replace(/^\.(\/|$)|\/$/, ''))
    .filter((path) => !/^\.\.(\/|$)/.test(path))
}

/** Whether a plugin's file is a command or a subagent. The manifest's paths replace the usual folders. */
export function promptKindOf(manifest: Manifest, path: string): PromptKind | undefined {
  const isUnder = (key: 'commands' | 'agents'): boolean =>
    pathsIn(manifest[key] ?? key).some((place) => path === place || path.startsWith(`${place}/`))
  if (!isPromptFile(posix.basename(path))) return undefined
  return isUnder('commands') ? 'command' : isUnder('agents') ? 'subagent' : undefined
}

export function isPromptFile(name: string): boolean {
  return /^(?!(readme|skill)\.md$)[^.].*\.md$/i.test(name)
}
