export const gate = {}
