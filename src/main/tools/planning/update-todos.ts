import { z } from 'zod'
import { isRecord } from '../../../shared/json.ts'
import { countDone, TODO_STATUSES, type Todo } from '../../../shared/todos.ts'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool } from '../../base/tool.ts'
import { looseName } from '../../text/near-name.ts'

const MAX = { todos: 100, chars: 500 }

/** The words that models, and other agents' tools, use. */
const STATUS_WORDS: Record<Todo['status'], string[]> = {
  pending: ['pending', 'todo', 'notstarted', 'open', 'blocked'],
  in_progress: ['inprogress', 'doing', 'active', 'started'],
  completed: ['completed', 'complete', 'done', 'finished'],
}

function asMeant(todo: unknown): unknown {
  if (!isRecord(todo)) return { content: todo, status: 'pending' }
  const word = typeof todo.status === 'string' ? looseName(todo.status) : 'pending'
  return {
    content: todo.content ?? todo.step ?? todo.text ?? todo.title ?? todo.task,
    status: TODO_STATUSES.find((status) => STATUS_WORDS[status].includes(word)) ?? todo.status,
  }
}

const todoSchema = z.preprocess(
  asMeant,
  z.object({ content: z.string().trim().min(1).max(MAX.chars), status: z.enum(TODO_STATUSES) }),
)

export const updateTodos: Tool = defineTool({
  name: 'update_todos',
  aliases: ['TodoWrite', 'todo_write', 'update_plan', 'write_todos'],
  impliedBy: /\btodo (list|item|per)\b|\btodos\b|待办/i,
  description: 'Replace the todo list that the user sees. Give the whole list each time, beside your next call.',
  input: z.object({ todos: z.array(todoSchema).max(MAX.todos) }),
  // Codex calls the list `plan`.
  normalize: (args) => ({ todos: args.plan, ...args }),
  run({ todos: written }) {
    const todos = written.map((todo) => ({ ...todo, content: todo.content.replace(/\s+/g, ' ') }))
    const text = todos.length > 0 ? `Saved: ${countDone(todos)} of ${todos.length} done.` : 'The list is empty.'
    return { text, card: { kind: 'todos', todos } }
  },
})
