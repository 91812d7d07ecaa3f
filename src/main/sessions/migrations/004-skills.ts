export const skills = ``
