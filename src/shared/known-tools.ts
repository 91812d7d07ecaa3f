// The few tools that the loop, the search index and the window know by name. All others are known only to the registry.

export const SELECT_SKILL = 'select_skill'
export const FIND_SKILLS = 'find_skills'
export const RECALL_MESSAGES = 'recall'

/** They belong to no skill, and only fetch what the model needs. */
export const LOOP_TOOLS: readonly string[] = [SELECT_SKILL, FIND_SKILLS, RECALL_MESSAGES]

/** Their results repeat other chats, so the search index leaves them out. */
export const SEARCH_CHATS = 'search_chats'
export const READ_CHAT = 'read_chat'

/** Skills may hold commands, which run through it. */
export const BASH = 'bash'
