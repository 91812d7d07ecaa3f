export const tools = ``
