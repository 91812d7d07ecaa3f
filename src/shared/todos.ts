export const TODO_STATUSES = ['pending', 'in_progress', 'completed'] as const

export interface Todo {
  content: string
  status: (typeof TODO_STATUSES)[number]
}

const TODO_MARKS: Record<Todo['status'], string> = { pending: '[ ]', in_progress: '[>]', completed: '[x]' }

export function todoLines(todos: Todo[]): string {
  return todos.map(({ content, status }) => `${TODO_MARKS[status]} ${content}`).join('\n')
}

export function countDone(todos: Todo[]): number {
  return todos.filter(({ status }) => status === 'completed').length
}
