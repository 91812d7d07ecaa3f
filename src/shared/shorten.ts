/** At most `max` characters, with `…` after them if there were more. No character is cut in half. */
export function shorten(text: string, max: number): string {
  return text.length > max ? `${text.slice(0, max).replace(/\p{Cs}$/u, '')}…` : text
}

/** The same on one line. Only the start of a long text is looked at. */
export function shortLine(text: string, max: number): string {
  const [start = ''] = new RegExp(`(?:\\S+\\s*){0,${max}}`).exec(text.trim()) ?? []
  return shorten(start.replaceAll(/\s+/g, ' '), max)
}
