import { existsSync } from 'node:fs'
import { copyFile, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expandHome } from '../../../base/paths.ts'
import { timeOf } from '../../chats/exported-chat.ts'
import { type Fields, fieldsOf, listOf, stringOf } from '../../loose.ts'
import type { Collector } from '../collector.ts'
import { childrenOf, hasAny, type Product } from '../home.ts'
import { collectSkills } from '../installables.ts'
import type { Job } from '../schedules.ts'

const CONFIGS = ['openclaw.json', 'clawdbot.json', 'moltbot.json']
const NAME = /^[-*\s]*Name[*\s]*[:：][* \t]*([^\s_(*].*)$/im

const isStateFolder = (folder: string): boolean => hasAny(folder, ...CONFIGS, 'workspace/SOUL.md')

/** Its folder stands for its main agent, and each `workspace-<id>` in it for another. */
export const openClaw: Product = {
  name: 'OpenClaw',
  usualFolders: ({ userHome, env }) =>
    [env.OPENCLAW_STATE_DIR, ...childrenOf(userHome, /^\.(openclaw(-.+)?|clawdbot|moltbot)$/)].flatMap((state) =>
      state ? [state, ...childrenOf(state, /^workspace-/)] : [],
    ),
  owns: (folder) => isStateFolder(folder) || hasAny(folder, 'SOUL.md'),
  async read(folder, collect) {
    const isWorkspace = !isStateFolder(folder) && hasAny(folder, 'SOUL.md', 'AGENTS.md')
    const state = isWorkspace && isStateFolder(dirname(folder)) ? dirname(folder) : folder
    const config = await collect.config(join(state, CONFIGS.find((name) => hasAny(state, name)) ?? 'openclaw.json'))
    const chosen = stringOf(fieldsOf(fieldsOf(config.agents).defaults).workspace)
    const configured = chosen && resolve(state, expandHome(chosen, collect.deps.userHome))
    const workspace = isWorkspace ? folder : existsSync(configured) ? configured : join(state, 'workspace')
    const at = (path: string): string => join(workspace, path)

    collect.agentName = NAME.exec((await collect.persona(at('IDENTITY.md'))) ?? '')?.[1]
    await collect.persona(at('SOUL.md'))
    for (const file of ['AGENTS.md', 'TOOLS.md']) await collect.rules(at(file))
    for (const file of ['USER.md', 'MEMORY.md']) await collect.memory(at(file))
    await collect.memories(at('memory'), 'notes')
    for (const root of new Set([at('skills'), at('.agents/skills'), join(state, 'skills')]))
      await collectSkills(collect, root)

    await collect.readVariables(join(state, '.env'))
    collect.servers(fieldsOf(config.mcp).servers)

    const agentId = /^workspace-(.+)/.exec(basename(folder))?.[1]
    for (const job of await jobsIn(collect, state)) {
      const owner = hasAny(state, `workspace-${stringOf(job.agentId)}`) ? job.agentId : undefined
      if (owner === agentId) collect.schedule(jobOf(job))
    }
    collect.leaveFiles('heartbeat', at('HEARTBEAT.md'))
    collect.leaveFiles('keys', join(state, 'credentials'), join(state, '.env'))
    collect.leaveFiles('chats', join(state, 'agents'))
  },
}

async function jobsIn(collect: Collector, state: string): Promise<Fields[]> {
  const database = join(state, 'state/openclaw.sqlite')
  const stored = (await collect.attempt(database, () => storedJobs(database))) ?? []
  const older = listOf((await collect.config(join(state, 'cron/jobs.json'))).jobs)
  return (stored.length > 0 ? stored : older).map(fieldsOf)
}

/** Reads a copy, since SQLite writes beside a database in WAL mode even to read it. */
async function storedJobs(file: string): Promise<unknown[]> {
  const scratch = await mkdtemp(join(tmpdir(), 'prentice-import-'))
  let db: Sqlite.Database | undefined
  try {
    for (const end of ['', '-wal']) if (existsSync(file + end)) await copyFile(file + end, join(scratch, `copy${end}`))
    db = new Sqlite(join(scratch, 'copy'))
    if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'cron_jobs'").get()) return []
    return (db.prepare('SELECT job_json FROM cron_jobs').pluck().all() as string[]).map((json) => JSON.parse(json))
  } finally {
    db?.close()
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}

function jobOf({ id, name, enabled, schedule, payload, createdAtMs }: Fields): Job {
  const { kind, expr, tz, everyMs, anchorMs, at, atMs } = fieldsOf(schedule)
  const { message, text } = fieldsOf(payload)
  // A time without an offset is in UTC.
  const time = timeOf(stringOf(at).replace(/T[\d:.]+$/, '$&Z') || atMs)
  const timings: Record<string, Job['when']> = {
    cron: { cron: stringOf(expr), secondsField: 'first' },
    every: { everySeconds: Number(everyMs) / 1000, from: timeOf(anchorMs ?? createdAtMs) },
    at: time ? { at: new Date(time).toISOString() } : undefined,
  }
  return {
    name: stringOf(name) || stringOf(id),
    prompt: stringOf(message) || stringOf(text),
    when: timings[stringOf(kind)],
    timezone: stringOf(tz),
    caution: enabled === false ? 'off' : undefined,
  }
}
