export const agents = ``
