import type { StoredMessage } from '../../storage/stored-message.ts'
import type { Transcript } from './transcript.ts'

/**
 * The message that carries each active skill's instructions, by the skill's name: the tool result that selected it, or
 * the user's `/<skill>` message. There they age with the chat, so a finished request does not read as a new one. A skill
 * with no carrier in the context goes into the system prompt.
 */
export function carriersIn(transcript: Transcript): Map<string, StoredMessage> {
  const carriers = new Map<string, StoredMessage>()
  const { answering, recent } = transcript
  for (const message of answering ? [answering, ...recent] : recent) {
    const record = message.skillState?.at(-1)
    if (!record) continue
    if (record.dropped || message.role === 'system') carriers.delete(record.name)
    else carriers.set(record.name, message)
  }
  return carriers
}

/** A carrier's text together with the instructions that it carries. */
export function withInstructions(carrier: StoredMessage, content: string, instructions: string): string {
  if (carrier.role === 'tool' && carrier.instructionsOf) return instructions
  const name = carrier.skillState?.at(-1)?.name
  const cause = carrier.role === 'user' ? 'This message starts' : 'This call selected'
  return `${content}\n\n[From the app] ${cause} the skill ${name}. Its instructions:\n\n${instructions}`
}
