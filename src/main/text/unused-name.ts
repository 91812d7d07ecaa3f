/** `name` if it is free, or else the first of `<prefix>2`, `<prefix>3`, … that is. */
export function unusedName(name: string, isTaken: (name: string) => boolean, prefix: string = `${name}-`): string {
  let free = name
  for (let copy = 2; isTaken(free); copy++) free = `${prefix}${copy}`
  return free
}
