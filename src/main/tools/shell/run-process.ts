import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { join } from 'node:path'
import { openPipes } from './pipes.ts'
import { type GroupWatcher, groupOutlasts, startGroupWatcher } from './process-group.ts'
import { spawnClean } from './spawn-clean.ts'

const TICK_MS = 100
/** How long to wait for output that a process which left the group still holds open. */
const DRAIN_MS = 500
/** A helper that ends with its program may take a moment longer. */
const WIND_DOWN_MS = 100

export interface ProcessRun {
  argv: string[]
  cwd: string
  env: NodeJS.ProcessEnv
  stdin?: string
  timeoutMs: number
  signal: AbortSignal
  /** A job lasts while anything that it started runs. Its input stays open, since watchers take its end for a stop. */
  isJob?: boolean
  /** While this holds, the time limit stands still. */
  isWaitingForUser?(): boolean
  onStdout(chunk: Buffer): void
  onStderr(chunk: Buffer): void
}

export interface Exit {
  /** None when it was ended for taking too long. */
  exitCode: number | undefined
  timedOut: boolean
  /** It left programs running, which were ended. */
  hadChildren?: boolean
}

/** Runs a program to its end, and then ends whatever it started. */
export async function runProcess(run: ProcessRun): Promise<Exit> {
  const watcher = run.isJob ? startGroupWatcher() : undefined
  return runWatched(run, watcher).finally(watcher?.stop)
}

async function runWatched(run: ProcessRun, watcher: GroupWatcher | undefined): Promise<Exit> {
  const { argv, cwd, env, signal } = run
  signal.throwIfAborted()
  const [program = '', ...args] = argv
  const pipes = await openPipes(run.isJob ? undefined : (run.stdin ?? ''))
  const options = { cwd, env, detached: process.platform !== 'win32', windowsHide: true }
  const child = spawnClean(program, args, options, pipes)
  watcher?.watch(child.pid)
  const { stdout, stderr } = pipes ?? child
  const closed = Promise.all([stdout, stderr].map((stream) => new Promise((resolve) => stream.once('close', resolve))))
  stdout.on('data', run.onStdout)
  stderr.on('data', run.onStderr)
  if (!run.isJob && !pipes) {
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(run.stdin)
  }

  const kill = (): void => killTree(child)
  let leftMs = run.timeoutMs
  const clock = setInterval(() => {
    if (!run.isWaitingForUser?.()) leftMs -= TICK_MS
    if (leftMs <= 0) kill()
  }, TICK_MS)
  signal.addEventListener('abort', kill)
  process.once('exit', kill)
  if (signal.aborted) kill()
  try {
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null]
    clearInterval(clock)
    const hadChildren = !killedBy && (await groupOutlasts(child.pid, run.isJob ? Infinity : WIND_DOWN_MS, signal))
    kill()
    const drain = setTimeout(() => [stdout, stderr].map((stream) => stream.destroy()), DRAIN_MS)
    await closed
    clearTimeout(drain)
    signal.throwIfAborted()
    if (leftMs <= 0) return { exitCode: undefined, timedOut: true }
    return {
      exitCode: killedBy ? 128 + constants.signals[killedBy] : (code ?? undefined),
      timedOut: false,
      hadChildren,
    }
  } finally {
    clearInterval(clock)
    signal.removeEventListener('abort', kill)
    process.off('exit', kill)
  }
}

/** Given a bare name, Windows looks in the working folder first. */
export function systemProgram(name: string): string {
  return join(process.env.SystemRoot ?? 'C:/Windows', 'System32', name)
}

function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return
  if (process.platform === 'win32') {
    const args = ['/pid', String(pid), '/t', '/f']
    if (exitCode === null)
      spawn(systemProgram('taskkill.exe'), args, { stdio: 'ignore', windowsHide: true }).on('error', () => {})
    return
  }
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // The whole group has ended already.
  }
}
