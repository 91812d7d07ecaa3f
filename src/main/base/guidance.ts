// Where agents look for what they are to obey.

/** In a working folder and those above it in its repository, in any case. */
export const INSTRUCTION_FILES: readonly string[] = ['agents.md', 'claude.md', 'claude.local.md']
/** Beside them. Every Markdown file in the folder of rules counts. */
export const NESTED_INSTRUCTIONS = '.claude/CLAUDE.md'
export const RULES_FOLDER = '.claude/rules'

/** Also under the folders above a working folder, in its repository. */
export const SHARED_SKILL_FOLDERS: readonly string[] = ['.txcode/skills', '.claude/skills', '.agents/skills']

/** Under a working folder, and under `~`, in order of precedence. */
export const PROJECT_SKILL_FOLDERS: readonly string[] = [...SHARED_SKILL_FOLDERS, 'skills']
export const USER_SKILL_FOLDERS: readonly string[] = [...SHARED_SKILL_FOLDERS, 'cow/skills']

/** Under a working folder, those above it in its repository, and `~`: the folders in which each Markdown file is a command, or a subagent. */
export const PROMPT_FOLDERS = { command: '.claude/commands', subagent: '.claude/agents' } as const
export type PromptKind = keyof typeof PROMPT_FOLDERS
