/** Ends a report, so that the model can go on with that subagent. */
export const idLine = (chatId: string): string => `[Subagent id: ${chatId}]`

/** A report as people read it. */
export const withoutIdLine = (report: string, chatId: string): string => report.replace(idLine(chatId), '')
