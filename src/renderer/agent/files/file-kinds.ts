import type { TFunction } from 'i18next'

export const FIRST_FILE = 'persona.md'

/** Listed even where an imported agent lacks it, so that it can be added. */
export const PRINCIPLES = 'principles.md'

const KNOWN = {
  'persona.md': 'persona',
  'principles.md': 'principles',
  'agent.json': 'config',
  'tools/permissions.yaml': 'permissions',
  'tools/mcp.json': 'mcp',
  '_protected-paths.yaml': 'protections',
} as const

const FOLDERS = ['memory', 'skills', 'routines', 'checks'] as const
export const GROUPS = ['character', ...FOLDERS, 'setup'] as const

export function groupOf(path: string): (typeof GROUPS)[number] {
  if (path === FIRST_FILE || path === PRINCIPLES) return 'character'
  return FOLDERS.find((folder) => path.startsWith(`${folder}/`)) ?? 'setup'
}

/** Whether the file is put in the prompt, so that each of its lines shapes the replies. */
export const isInPrompt = (path: string): boolean => ['character', 'memory'].includes(groupOf(path))

/** A file's name and purpose in plain words. */
export function describeFile(t: TFunction, path: string): { name: string; purpose?: string } {
  if (Object.hasOwn(KNOWN, path)) {
    const kind = KNOWN[path as keyof typeof KNOWN]
    return { name: t(`agent.files.names.${kind}`), purpose: t(`agent.files.purposes.${kind}`) }
  }
  const group = groupOf(path)
  return {
    name: group === 'setup' ? path : path.slice(group.length + 1),
    purpose: group === 'memory' ? t('agent.files.purposes.memory') : undefined,
  }
}
