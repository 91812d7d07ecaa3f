export const skillProblems = {}
