/** For one run, with its subagents, unless the routine says otherwise. */
export const DEFAULT_STEPS = 30
export const DEFAULT_TOKENS = 500_000
export const MAX_STEPS = 1000
export const MAX_TOKENS = 100_000_000

export const MAX_TEXT_CHARS = 100_000
/** A run keeps this much of its reply, for the list and the notification. The chat has it all. */
export const EXCERPT_CHARS = 400

/** So many failed runs in a row pause a routine. */
export const FAILURES_TO_PAUSE = 3
/** Scheduled runs that work at once in a process. One that waits for an answer does not count. */
export const MAX_WORKING = 4
