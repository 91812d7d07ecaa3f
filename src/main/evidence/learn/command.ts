import { phrase } from '../../../shared/i18n/phrase.ts'
import type { CommandContext } from '../../chat/commands/command.ts'
import { addToTotals } from '../../chat/usage.ts'
import { newNote } from '../../storage/stored-message.ts'
import type { EvidenceDeps } from '../deps.ts'
import { learn } from './learn.ts'

/** `/learn`. Each proposal is a lasting event, so that its card stays and the model knows of it. */
export async function learnFromChat(
  deps: EvidenceDeps,
  { conversation, args, t, print }: CommandContext,
): Promise<void> {
  const { store, chatId, transcript, signal } = conversation
  const { proposals, refused, withoutCheck, surplus, usage } = await learn(deps, chatId, { focus: args, signal })
  addToTotals(store.chats, chatId, usage)
  if (proposals.length + refused.length === 0) return print(t('evidence.learn.nothing'))
  for (const { id, intent } of proposals) {
    const note = newNote('event', phrase('evidence.learn.proposed', { intent }))
    transcript.append({ ...note, card: { kind: 'proposal', proposalId: id } })
  }
  for (const lesson of withoutCheck) transcript.note('warning', phrase('evidence.learn.withoutCheck', lesson))
  if (surplus > 0) transcript.note('warning', phrase('evidence.learn.surplus', { surplus }))
  for (const { intent, failure } of refused) {
    transcript.note('warning', phrase('evidence.learn.refused', { intent, cause: failure }))
  }
}
