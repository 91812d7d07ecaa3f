export const evidence = ``
