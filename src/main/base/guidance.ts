// Where agents look for what they are to obey.

/** In a working folder, in any case. */
export const INSTRUCTION_FILES: readonly string[] = ['agents.md', 'claude.md']

const SHARED_SKILL_FOLDERS = ['.txcode/skills', '.claude/skills', '.agents/skills']

/** Under a working folder, and under `~`, in order of precedence. */
export const PROJECT_SKILL_FOLDERS: readonly string[] = [...SHARED_SKILL_FOLDERS, 'skills']
export const USER_SKILL_FOLDERS: readonly string[] = [...SHARED_SKILL_FOLDERS, 'cow/skills']
