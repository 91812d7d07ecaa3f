import { execFile } from 'node:child_process'
import { hash, randomUUID } from 'node:crypto'
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { promisify } from 'node:util'
import { parseJson } from '../../../shared/json.ts'
import { quoted } from '../../base/quoted.ts'
import { z } from 'zod'
import type { Repository } from '../../git/repository-layout.ts'
import { firstFew } from '../../text/first-few.ts'

const MAX_TRACE_BYTES = 64 * 1024 * 1024
const MAX_NAMED_FILES = 10

const FAILED_TO_UPDATE = 'unable to (unlink old|unlink|create file|create symlink|rmdir) '
const REFUSAL = ': (Read-only file system|Device or resource busy|Operation not permitted)'
const STALE_FILE = new RegExp(`^${FAILED_TO_UPDATE}'?(?<path>.+?)'?${REFUSAL}$`)
const UNSAVED_CONFIG = /^could not (write|lock) config file/

const eventSchema = z.object({
  sid: z.string(),
  msg: z.string().optional(),
  argv: z.array(z.string()).optional(),
  worktree: z.string().optional(),
})

type GitRun = z.infer<typeof eventSchema> & { errors: string[] }

/**
 * Git exits with 0 when it cannot replace a checked-out file or save its config, and a command may discard what git
 * prints. So every git of a command logs its errors to a file, through Trace2.
 */
export interface GitTrace {
  variables: Record<string, string>
  finish(): Promise<{ notes: string[]; isIncomplete: boolean }>
}

export async function startGitTrace(temp: string, repositories: Repository[], path: string): Promise<GitTrace> {
  const file = join(temp, `.git-trace-${randomUUID()}`)
  // Held open, since the command could put a link in its place.
  const handle = await open(file, 'wx+')
  return {
    variables: { GIT_TRACE2_EVENT: file, GIT_TRACE2_EVENT_BRIEF: '1', GIT_TRACE2_EVENT_NESTING: '1' },
    async finish() {
      const size = Math.min((await handle.stat()).size, MAX_TRACE_BYTES)
      const { buffer } = await handle.read(Buffer.alloc(size), 0, size, 0).finally(() => handle.close())
      await rm(file, { force: true, recursive: true })
      const runs = failedRunsIn(buffer.toString())
      const stale = new Set(
        runs.flatMap(({ errors }) => errors.flatMap((error) => STALE_FILE.exec(error)?.groups?.path ?? [])),
      )
      const notes = new Set(stale.size ? [staleNote([...stale])] : [])
      for (const run of runs.filter(({ errors }) => errors.some((error) => UNSAVED_CONFIG.test(error)))) {
        const repository = repositories.find(({ root }) => root === run.worktree)
        const isFinished = repository && (await finishBranchChange(run.argv ?? [], repository, path))
        notes.add(
          isFinished
            ? "Git's error about its config file can be ignored: Prentice made that part of the branch change."
            : "Git's config is read-only in the sandbox, so that setting was not saved. To save it, call again with unsandboxed: true. For one command, use git -c name=value.",
        )
      }
      return { notes: [...notes], isIncomplete: stale.size > 0 }
    },
  }
}

/** A PATH on which git stops `git checkout next && make` when it did only part of its work. Writes into `folder`. */
export function withStrictGit(path: string, folder: string): string {
  const git = path
    .split(delimiter)
    .map((place) => join(place, 'git'))
    .find((file) => isAbsolute(file) && existsSync(file) && statSync(file).isFile())
  if (!git) return path
  const script = join(folder, hash('sha256', git).slice(0, 12), 'git')
  if (!existsSync(script)) {
    // The id tells this git's errors from those of the command's other gits.
    const ownError = `'"sid":"run-'$$'/.*"msg":"${FAILED_TO_UPDATE}.*${REFUSAL}"'`
    const lines = [
      '#!/bin/sh',
      `GIT_TRACE2_PARENT_SID=run-$$ ${quoted(git)} "$@" || exit`,
      `! PATH=/usr/bin:/bin grep -Eqs ${ownError} "$GIT_TRACE2_EVENT"`,
    ]
    mkdirSync(dirname(script), { recursive: true })
    writeFileSync(script, lines.join('\n'), { mode: 0o755 })
  }
  return dirname(script) + delimiter + path
}

function failedRunsIn(trace: string): GitRun[] {
  if (!trace.includes('"event":"error"')) return []
  const runs = new Map<string, GitRun>()
  for (const [line] of trace.matchAll(/^\{"event":"(start|def_repo|error)".*$/gm)) {
    const event = eventSchema.safeParse(parseJson(line)).data
    // A git that was killed leaves half a line.
    if (!event) continue
    const run = runs.get(event.sid) ?? { ...event, errors: [] }
    if (event.msg) run.errors.push(event.msg)
    runs.set(event.sid, Object.assign(run, event))
  }
  return [...runs.values()].filter(({ errors }) => errors.length)
}

function staleNote(files: string[]): string {
  return `Git did only part of its work. The sandbox kept it from updating ${firstFew(files, MAX_NAMED_FILES)}: such files are guarded, or outside the working folder. Do not commit them as they are. Check git status, then update them (git restore, or rm) with unsandboxed: true.`
}

/** Having deleted or renamed a branch, git does the same to the branch's section in the config. That runs no code. */
async function finishBranchChange(argv: string[], { commonDir }: Repository, path: string): Promise<boolean> {
  const words = argv.includes('branch') ? argv.slice(argv.indexOf('branch') + 1) : []
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word))
  const names = words.filter((word) => /^[^-\s"\\][^\s"\\]{0,200}$/.test(word))
  const config = join(commonDir, 'config')
  if (!lstatSync(config, { throwIfNoEntry: false })?.isFile() || existsSync(join(commonDir, 'reftable'))) return false

  const textOf = (name: string): string => {
    const file = join(commonDir, name)
    return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : ''
  }
  const exists = (name: string): boolean =>
    textOf(`refs/heads/${name}`) !== '' || textOf('packed-refs').includes(` refs/heads/${name}\n`)
  async function edit(action: string, old: string, ...others: string[]): Promise<void> {
    if (exists(old) || !textOf('config').includes(`[branch "${old}"]`)) return
    const sections = [old, ...others].map((name) => `branch.${name}`)
    await promisify(execFile)('git', ['config', '--file', config, action, ...sections], {
      cwd: '/',
      env: { PATH: path },
    })
  }

  try {
    if (has(/^(-[a-z]*[dD][a-z]*|--delete)$/)) {
      for (const name of names) await edit('--remove-section', name)
      return true
    }
    const name = has(/^(-[a-z]*[mM][a-z]*|--move)$/) ? names.at(-1) : undefined
    // With one name, the old one is in the reflog alone.
    const old = name && /renamed refs\/heads\/([^\s"\\]+) to \S+\n$/.exec(textOf(`logs/refs/heads/${name}`))?.[1]
    if (old) await edit('--rename-section', old, name)
    return Boolean(old)
  } catch {
    return false
  }
}
