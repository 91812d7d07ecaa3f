export interface MessagePlace {
  chatId: string
  messageId?: number
}

/** The address by which a reply points to a message of another chat. The window opens it; nothing else does. */
export function linkTo({ chatId, messageId }: Required<MessagePlace>): string {
  return `prentice://chat/${chatId}/${messageId}`
}

export function placeOfLink(link: string): MessagePlace | undefined {
  const [, chatId, messageId] = /^prentice:\/\/chat\/([\p{L}\p{N}_.-]+)(?:\/(\d{1,15}))?\/?$/u.exec(link) ?? []
  return chatId ? { chatId, messageId: messageId ? Number(messageId) : undefined } : undefined
}
