import type { Core } from '../main/core/core.ts'
import { writeFiles } from './world.ts'

export const skillText = (name: string, description = `Does ${name}.`, more = '', body = `How to ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n${more && `${more}\n`}---\n\n${body}\n`

/** Writes a skill for each name, in a folder of that name. */
export function writeSkills(root: string, names: string[], descriptionOf?: (name: string) => string) {
  writeFiles(
    root,
    Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name, descriptionOf?.(name))])),
  )
}

export const numbered = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}-${index}`)

/** The skills as the next request of a chat would see them. */
export async function nextRequest(core: Core, { contextWindow = 128_000, recentlyUsed = [] as string[] } = {}) {
  const set = await core.skills.visibleTo(await core.agents.current('default'), core.cwd)
  const catalog = await set.catalog({ contextWindow, recentlyUsed })
  return {
    ...set,
    ...catalog,
    names: (catalog.selector.parameters as any).properties.skill_name.enum as string[] | undefined,
    select: (name: string) => set.load(name, { by: 'model' }),
    find: async (...queries: string[]) => (await catalog.finder!.run({ queries }, {} as any)).text,
  }
}
