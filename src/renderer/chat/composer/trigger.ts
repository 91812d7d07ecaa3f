/** The word before the caret that can be completed. */
export interface Trigger {
  kind: 'command' | 'skill' | 'active-skill' | 'path'
  query: string
  /** Where the part to replace starts and ends. */
  start: number
  end: number
}

const PATTERNS = [
  ['command', /^\/([^\s/]*)$/],
  ['skill', /^\/use +(\S*)$/],
  ['active-skill', /^\/drop +(\S*)$/],
  // Chinese has no spaces, so only an address's characters rule it out.
  ['path', /(?<![\w.@-])@("[^"\n]*|[^\s@"]*)$/],
] as const

const MAX_TRIGGER_CHARS = 500

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const from = Math.max(0, caret - MAX_TRIGGER_CHARS)
  const before = text.slice(from, caret)
  for (const [kind, pattern] of PATTERNS) {
    const typed = kind === 'path' || from === 0 ? pattern.exec(before)?.[1] : undefined
    if (typed !== undefined) return { kind, query: typed.replace(/^"/, ''), start: caret - typed.length, end: caret }
  }
  return undefined
}

/** What replaces the typed part. A folder is left open, so that completion goes on inside it. */
export function completionText({ kind }: Trigger, value: string): string {
  const quote = kind === 'path' && /\s/.test(value) ? '"' : ''
  return kind === 'path' && value.endsWith('/') ? quote + value : `${quote}${value}${quote} `
}
