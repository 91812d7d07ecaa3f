import { todoLines } from '../../../shared/todos.ts'
import type { CommandContext } from './command.ts'

/** `/todos`. */
export function showTodos({ conversation: { store, chatId }, t, print }: CommandContext): void {
  print(todoLines(store.contexts.todos(chatId)) || t('planning.todos.none'))
}
