export const CALL_CHANNEL = 'prentice:call'
export const EVENT_CHANNEL = 'prentice:event'
export const READY_CHANNEL = 'prentice:ready'
export const LANGUAGE_ARGUMENT = '--prentice-language='
