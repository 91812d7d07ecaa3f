/** `name` if it is free, or else the first of `<stem>-2`, `<stem>-3`, … that is. */
export function unusedName(name: string, isTaken: (name: string) => boolean, stem: string = name): string {
  let free = name
  for (let copy = 2; isTaken(free); copy++) free = `${stem}-${copy}`
  return free
}
