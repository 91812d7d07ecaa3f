const MB = 1024 * 1024

export const MAX_FILE_BYTES: number = 50 * MB
export const MAX_CHANGE_BYTES: number = 250 * MB
export const MAX_CHANGE_FILES = 50_000
/** For the files that the app parses or puts in the prompt. */
export const MAX_SETTINGS_BYTES: number = 1 * MB
export const MAX_PATH_LENGTH = 1024
export const MAX_NAME_BYTES = 255
export const MAX_PATH_DEPTH = 32
/** Of one agent, from members and the model. */
export const MAX_PENDING = 500
/** How long a rejected change or a discarded edit can be recovered. */
export const REJECTED_KEPT_DAYS = 90
export const LOCK_WAIT_MS = 120_000
