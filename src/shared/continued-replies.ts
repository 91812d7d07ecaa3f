import { isContinueNote, type Message, type Reply } from './contract/messages.ts'
import { openFenceOf } from './open-fence.ts'

/** A text that was cut off, with what the model went on to write. */
export function joinText(start: string, rest: string): string {
  // Asked to go on inside a code block, many models open it again.
  const reopening = /^\s*(?:`{3,}|~{3,})\w.*\n/.exec(rest)?.[0]
  if (!reopening || !openFenceOf(start)) return start + rest
  const code = rest.slice(reopening.length)
  // Some then write the broken line afresh.
  const lineStart = start.lastIndexOf('\n') + 1
  return (code.startsWith(start.slice(lineStart)) ? start.slice(0, lineStart) : start) + code
}

/** The messages, with each continued reply as one, and without the notes that asked for that. */
export function joinContinued(messages: readonly Message[]): Message[] {
  const joined: Message[] = []
  let cut: Reply | undefined
  for (const message of messages) {
    if (isContinueNote(message)) cut = joined.findLast((earlier) => earlier.role === 'assistant')
    else if (cut && message.role === 'assistant') {
      joined.splice(joined.lastIndexOf(cut), 1)
      joined.push({ ...message, content: joinText(cut.content, message.content) })
    } else joined.push(message)
    if (message.role !== 'system') cut = undefined
  }
  return joined
}
