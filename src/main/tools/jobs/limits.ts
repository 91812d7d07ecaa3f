export const MAX_JOBS_PER_CHAT = 8
/** Of all chats, how many ended jobs keep their output. */
export const KEPT_ENDED_JOBS = 100
/** A new job's time to fail at once, or to open a port, before its call returns. */
export const START_SECONDS = 5
export const DEFAULT_WAIT_SECONDS = 30
export const MAX_WAIT_SECONDS = 600
