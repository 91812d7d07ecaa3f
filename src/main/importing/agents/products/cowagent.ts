import { join } from 'node:path'
import { timeOf } from '../../chats/exported-chat.ts'
import { entriesOf, fieldsOf, stringOf } from '../../loose.ts'
import { hasAny, type Product } from '../home.ts'
import { collectSkills } from '../installables.ts'
import type { Job } from '../schedules.ts'

export const cowAgent: Product = {
  name: 'CowAgent',
  usualFolders: ({ userHome }) => [join(userHome, 'cow')].filter(cowAgent.owns),
  owns: (folder) => hasAny(folder, 'AGENT.md', 'RULE.md'),
  async read(folder, collect) {
    const at = (path: string): string => join(folder, path)
    await collect.persona(at('AGENT.md'))
    await collect.rules(at('RULE.md'))
    for (const file of ['USER.md', 'MEMORY.md']) await collect.memory(at(file))
    await collect.memories(at('memory'), 'notes')
    await collect.memories(at('knowledge'), 'knowledge')
    await collectSkills(collect, at('skills'))
    collect.servers((await collect.config(at('mcp.json'))).mcpServers)

    for (const [id, task] of entriesOf((await collect.config(at('scheduler/tasks.json'))).tasks)) {
      const { type, expression, seconds, run_at } = fieldsOf(task.schedule)
      const { task_description, content } = fieldsOf(task.action)
      const timings: Record<string, Job['when']> = {
        cron: { cron: stringOf(expression), secondsField: 'last' },
        interval: { everySeconds: Number(seconds), from: timeOf(task.next_run_at) },
        once: { at: stringOf(run_at) },
      }
      collect.schedule({
        name: stringOf(task.name) || id,
        prompt: stringOf(task_description),
        remind: stringOf(content),
        when: timings[stringOf(type)],
        caution: task.enabled === false ? 'off' : undefined,
      })
    }
  },
}
