export const skillMethods = {}

export interface SkillEvents {}
