import { draftSkill, LONGEST, RESERVED_NAME } from '../../../../resources/skills/skill-creator/scripts/scaffold.mjs'
import { fail } from '../../../shared/errors.ts'

export { NEW_SKILLS_FOLDER } from '../../../../resources/skills/skill-creator/scripts/scaffold.mjs'

/** The nearest thing to a name that every file system takes. Letters of any script are kept. */
export function folderNameOf(name: string): string {
  const words =
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const joined = words
    .join('-')
    .slice(0, LONGEST.name)
    .toWellFormed()
    .replace(/[-\uFFFD]+$/, '')
  return joined.replace(RESERVED_NAME, '$1-skill')
}

/** The `SKILL.md` of a new skill. */
export function scaffold(skill: { name: string; description: string; instructions?: string }): string {
  const draft = draftSkill(skill)
  if ('text' in draft) return draft.text
  const key = draft.bad === 'name' ? 'skillInstall.badName' : 'skillInstall.badDescription'
  throw fail('invalid', key, { name: skill.name, length: LONGEST[draft.bad] })
}
