export const chats = ``
