export const chatMethods = {}

export interface ChatEvents {}
