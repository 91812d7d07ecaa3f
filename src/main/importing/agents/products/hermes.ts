import { join } from 'node:path'
import { timeOf } from '../../chats/exported-chat.ts'
import { type Fields, fieldsOf, listOf, stringOf } from '../../loose.ts'
import { childrenOf, hasAny, type Product } from '../home.ts'
import { collectSkills } from '../installables.ts'
import type { Job } from '../schedules.ts'

export const hermes: Product = {
  name: 'Hermes',
  usualFolders: ({ userHome, env }) =>
    [env.HERMES_HOME, join(userHome, '.hermes'), env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'hermes')].flatMap(
      (folder) => (folder ? [folder, ...childrenOf(join(folder, 'profiles'))] : []),
    ),
  owns: (folder) => hasAny(folder, 'config.yaml') && hasAny(folder, 'SOUL.md', 'memories'),
  async read(folder, collect) {
    const at = (path: string): string => join(folder, path)
    await collect.persona(at('SOUL.md'))
    for (const file of ['USER.md', 'MEMORY.md']) await collect.memory(at(`memories/${file}`), file, asFacts)
    const bundled = (await collect.text(at('skills/.bundled_manifest')))?.match(/^[^:\s]+/gm) ?? []
    await collectSkills(collect, at('skills'), bundled)

    await collect.readVariables(at('.env'))
    const { mcp_servers, timezone } = await collect.config(at('config.yaml'))
    collect.servers(mcp_servers)
    for (const job of listOf((await collect.config(at('cron/jobs.json'))).jobs))
      collect.schedule({ ...jobOf(fieldsOf(job)), timezone: stringOf(timezone) })
    collect.leaveFiles('keys', at('.env'), at('auth.json'))
    collect.leaveFiles('chats', at('state.db'), at('sessions'))
  },
}

/** Hermes separates its entries with `§`. Here a fact is one line. */
function asFacts(text: string): string {
  const entries = text.split(/^[ \t]*§[ \t]*$/m).map((entry) => entry.trim().replace(/\s*\n\s*/g, ' '))
  return entries.flatMap((entry) => (entry ? `- ${entry.replace(/^[-*] /, '')}` : [])).join('\n')
}

function jobOf({ id, name, prompt, schedule, skills, skill, script, repeat, enabled, next_run_at }: Fields): Job {
  const { kind, expr, minutes, run_at } = fieldsOf(schedule)
  const timings: Record<string, Job['when']> = {
    cron: { cron: stringOf(expr), secondsField: 'last' },
    interval: { everySeconds: Number(minutes) * 60, from: timeOf(next_run_at) },
    once: { at: stringOf(run_at) },
  }
  const used = [...new Set([...listOf(skills), skill].map(stringOf))].filter(Boolean)
  return {
    name: stringOf(name) || stringOf(id),
    // The prompt of a job with a script works on what that prints.
    prompt: script ? '' : stringOf(prompt) + (used.length > 0 ? `\n\nUse these skills: ${used.join(', ')}.` : ''),
    when: timings[stringOf(kind)],
    caution: enabled === false ? 'off' : kind !== 'once' && fieldsOf(repeat).times ? 'repeats' : undefined,
  }
}
