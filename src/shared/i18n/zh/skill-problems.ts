import type { skillProblems as english } from '../en/skill-problems.ts'
import type { Translation } from '../translation.ts'

export const skillProblems: Translation<typeof english> = {}
