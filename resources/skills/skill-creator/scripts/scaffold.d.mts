export const NEW_SKILLS_FOLDER: string
export const LONGEST: { name: number; description: number }
export const RESERVED_NAME: RegExp

export function draftSkill(skill: {
  name: string
  description: string
  instructions?: string
}): { text: string } | { bad: 'name' | 'description' }
