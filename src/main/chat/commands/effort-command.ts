import { parseEffort } from '../../../shared/effort.ts'
import type { CommandContext } from './command.ts'

/** `/effort`: says how long the model reasons in this chat. With a level, first sets that. */
export async function chooseEffort({ conversation, args, t, print }: CommandContext): Promise<void> {
  const { store, chatId } = conversation
  if (args) store.chats.update(chatId, { effort: parseEffort(args) ?? undefined })
  const effort = store.chats.get(chatId).effort ?? (await conversation.agent()).config.effort
  print(t('models.effort.named', { effort: t(`models.effort.${effort ?? 'usual'}`) }))
}
