// What a new skill starts as. Prentice's own "New skill" and its `init_skill` tool use this file too.

/** Where new skills go in the working folder and in the user's home. Other agents look there too. */
export const NEW_SKILLS_FOLDER = '.agents/skills'
export const LONGEST = { name: 64, description: 1024 }
/** Windows has no folders of these names. */
export const RESERVED_NAME = /^(con|prn|aux|nul|com\d|lpt\d)$/

const OUTLINE = `Say what this skill is for, and what a good result looks like.

## Steps

1. Say what to do first.
2. Say how to check the result.`

/** The `SKILL.md` of a new skill, or the field that keeps it from being one. */
export function draftSkill({ name, description, instructions }) {
  const line = description.trim().replace(/\s+/g, ' ')
  const isName = /^[a-z\d]+(-[a-z\d]+)*$/.test(name) && name.length <= LONGEST.name && !RESERVED_NAME.test(name)
  if (!isName) return { bad: 'name' }
  if (!line || line.length > LONGEST.description) return { bad: 'description' }
  const body = instructions?.trim() || `# ${name}\n\n${OUTLINE}`
  return { text: `---\nname: ${scalar(name)}\ndescription: ${scalar(line)}\n---\n\n${body}\n` }
}

/** Quotes all but plain words. A JSON string is a YAML string too. */
function scalar(text) {
  const isPlain = /^\p{L}[\p{L}\d ,.'-]*$/u.test(text) && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(text)
  return isPlain ? text : JSON.stringify(text)
}
