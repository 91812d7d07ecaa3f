import { onEvent } from '../../lib/api.ts'
import { createPersisted } from '../../lib/persisted.ts'

/** By chat, then by message. */
type Edits = Record<string, Record<number, string | undefined> | undefined>

const useEdits = createPersisted<Edits>('message-edits', {})

onEvent('chats.deleted', ({ chatId }) => useEdits.setState({ [chatId]: undefined }))

/** The unsent edit of a sent message. It outlives a change of chat, and a restart. Set it to nothing to end it. */
export function useMessageEdit(
  chatId: string,
  messageId: number,
): [text: string | undefined, setText: (text: string | undefined) => void] {
  return [
    useEdits((edits) => edits[chatId]?.[messageId]),
    (text) => useEdits.setState((edits) => ({ [chatId]: { ...edits[chatId], [messageId]: text } })),
  ]
}
