/** For the model: "a, b and 3 more". */
export function firstFew(names: string[], max: number): string {
  return names.slice(0, max).join(', ') + (names.length > max ? ` and ${names.length - max} more` : '')
}
