export interface SkillParts {
  frontmatter: string
  /** The line of the file on which the frontmatter's own text starts. */
  firstLine: number
  body: string
}

const OPENING = /^\s*---[^\S\n]*\n/
const CLOSING = /^---[^\S\n]*$/m

/** Separates the frontmatter from the body, or says which of its two fences is missing. */
export function splitSkill(source: string): SkillParts | 'noFrontmatter' | 'unclosedFrontmatter' {
  const text = source.replace(/\r\n?/g, '\n')
  const opening = OPENING.exec(text)?.[0]
  if (!opening) return 'noFrontmatter'
  const rest = text.slice(opening.length)
  const closing = CLOSING.exec(rest)
  if (!closing) return 'unclosedFrontmatter'
  return {
    frontmatter: rest.slice(0, closing.index),
    firstLine: opening.split('\n').length,
    body: rest.slice(closing.index + closing[0].length).trim(),
  }
}
