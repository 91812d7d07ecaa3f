import { randomUUID } from 'node:crypto'
import { dirname } from 'node:path'
import { entryPath, packageRoot } from '../../base/entries.ts'
import { expandHome } from '../../base/paths.ts'
import type { ToolContext } from '../../base/tool.ts'
import type { ProgramResult } from '../../tools/service.ts'
import type { SkillsDeps } from '../deps.ts'
import type { RunnerReply, RunnerRequest } from './runner.ts'
import type { Snapshot } from './snapshot.ts'
import { isBuiltIn } from './trust-store.ts'

const CALL_LIMIT_MS = 60_000
const LOAD_LIMIT_MS = 15_000
const MAX_HEAP_MEGABYTES = 1024
const MAX_RESULT_LENGTH = 100_000
const SHOWN_LOG_LENGTH = 2000

/** Runs a snapshot's code in a sandboxed process: one call, or with none, the listing of its tools. */
export type RunCode = (snapshot: Snapshot, call: RunnerRequest['call'], context: ToolContext) => Promise<RunnerReply>

export function createRunCode(deps: SkillsDeps, callLimitMs: number = CALL_LIMIT_MS): RunCode {
  const compiledByFolder = new Map<string, { hash: string; compiled: RunnerRequest['compiled'] }>()

  async function compiledOf(snapshot: Snapshot): Promise<RunnerRequest['compiled']> {
    const known = compiledByFolder.get(snapshot.folder)
    if (known?.hash === snapshot.hash) return known.compiled
    const compiled = await (await import('./compile.ts')).compile(snapshot)
    compiledByFolder.set(snapshot.folder, { hash: snapshot.hash, compiled })
    return compiled
  }

  return async (snapshot, call, context) => {
    const { folder, entry, needs } = snapshot
    const builtIn = isBuiltIn(folder)
    const request: RunnerRequest = {
      folder,
      entry,
      files: Object.fromEntries(snapshot.files),
      compiled: await compiledOf(snapshot),
      builtIn,
      marker: randomUUID(),
      maxResultLength: MAX_RESULT_LENGTH,
      call,
    }
    const timeoutMs = call ? callLimitMs : LOAD_LIMIT_MS
    const runner = entryPath('skill-runner')
    const paths = needs.paths.map((path) => expandHome(path, deps.userHome))
    const result = await deps.tools.runProgram(
      {
        argv: [process.execPath, `--max-old-space-size=${MAX_HEAP_MEGABYTES}`, '--no-warnings', runner],
        stdin: JSON.stringify(request),
        // Python would otherwise write into the skill's folder, which would end the trust in it.
        env: { ELECTRON_RUN_AS_NODE: '1', PYTHONDONTWRITEBYTECODE: '1', SKILL_DIR: folder },
        readable: [folder, builtIn ? packageRoot : dirname(runner)],
        needs: { ...needs, paths },
        skillFolder: folder,
        writes: call !== undefined && !builtIn,
        timeoutMs,
      },
      context,
    )
    const line = result.stdout.split('\n').find((candidate) => candidate.startsWith(request.marker))
    const reply = line
      ? (JSON.parse(line.slice(request.marker.length)) as RunnerReply)
      : { error: whyNoReply(result, timeoutMs) }
    return 'error' in reply ? { error: [reply.error, ...result.explain(reply.error)].join('\n') } : reply
  }
}

function whyNoReply({ timedOut, exitCode, stderr }: ProgramResult, timeoutMs: number): string {
  const how = timedOut
    ? `It did not finish within ${timeoutMs / 1000} seconds and was stopped.`
    : `Its process ended without a result${exitCode === undefined ? '' : ` (exit code ${exitCode})`}.`
  const log = stderr.trim().slice(-SHOWN_LOG_LENGTH).toWellFormed()
  return log ? `${how} It printed:\n${log}` : how
}
