import { stringify } from 'yaml'
import { fail } from '../../../shared/errors.ts'

const MAX_NAME_LENGTH = 64
const MAX_DESCRIPTION_LENGTH = 1024
/** Where new skills go in the working folder and in the user's home. Other agents look there too. */
export const NEW_SKILLS_FOLDER = '.agents/skills'

const OUTLINE = `Say what this skill is for, and what a good result looks like.

## Steps

1. Say what to do first.
2. Say how to check the result.`

/** The nearest thing to a name that every file system takes. Letters of any script are kept. */
export function folderNameOf(name: string): string {
  const words =
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const joined = words
    .join('-')
    .slice(0, MAX_NAME_LENGTH)
    .toWellFormed()
    .replace(/[-\uFFFD]+$/, '')
  return joined.replace(/^(con|prn|aux|nul|com\d|lpt\d)$/, '$1-skill')
}

/** The `SKILL.md` of a new skill. */
export function scaffold(skill: { name: string; description: string; instructions?: string }): string {
  const { name, instructions } = skill
  const description = skill.description.trim().replace(/\s+/g, ' ')
  if (!/^[a-z\d-]+$/.test(name) || folderNameOf(name) !== name) {
    throw fail('invalid', 'skillInstall.badName', { name, length: MAX_NAME_LENGTH })
  }
  if (!description || description.length > MAX_DESCRIPTION_LENGTH) {
    throw fail('invalid', 'skillInstall.badDescription', { length: MAX_DESCRIPTION_LENGTH })
  }
  const body = instructions?.trim() || `# ${name}\n\n${OUTLINE}`
  return `---\n${stringify({ name, description }, { lineWidth: 0 })}---\n\n${body}\n`
}
