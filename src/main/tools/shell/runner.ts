import type { SandboxStatus } from '../../../shared/contract/tools.ts'
import { lazy } from '../../base/lazy.ts'
import { createSandbox, type SandboxRun, type Outcome } from '../sandbox/sandbox.ts'
import type { ToolContext } from '../../base/tool.ts'
import { createJobQuestions, type JobQuestions } from '../jobs/questions.ts'
import type { ProgramResult, ProgramRun } from '../service.ts'
import { grantedVariables } from '../../settings/skill-secrets.ts'
import type { Toolbox } from '../toolbox.ts'
import { runUndoably } from '../undoable.ts'
import { type Shell, scrubbed, shellOf, userEnvironment } from './environment.ts'
import { createOutput } from './output.ts'
import { type Exit, runProcess } from './run-process.ts'

const MAX_PROGRAM_STDOUT_BYTES = 32 * 1024 * 1024
const PROGRAM_STDERR_BYTES = 8192

/** Nobody can answer a prompt or close a pager. */
const UNATTENDED = { PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'true', GIT_TERMINAL_PROMPT: '0', NO_COLOR: '1' }

/** A top-level bash that is fed by a socket, as Node's children are, reads `~/.bashrc`, and with it the user's keys. */
const NESTED_SHELL = { SHLVL: '2' }

/** Update checks and telemetry would each raise a question about a host that the job does not need. */
const NO_CALLS_HOME = {
  npm_config_update_notifier: 'false',
  NO_UPDATE_NOTIFIER: '1',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  DO_NOT_TRACK: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  NEXT_TELEMETRY_DISABLED: '1',
}

/** `env` is laid over the user's environment. */
export type Launch = SandboxRun & { isSandboxed: boolean }

/** Runs what the user has allowed: in the sandbox where there is one. */
export interface Runner {
  environment(): Promise<NodeJS.ProcessEnv>
  shell(): Promise<Shell>
  sandboxStatus(options?: { recheck?: boolean }): Promise<SandboxStatus>
  jobQuestions: JobQuestions
  run(job: Launch, context: ToolContext): Promise<Outcome>
  runProgram(run: ProgramRun, context: ToolContext): Promise<ProgramResult>
}

export function createRunner(toolbox: Toolbox): Runner {
  const { deps } = toolbox
  const environment = lazy(() => userEnvironment(deps))
  const sandbox = createSandbox(toolbox, environment)

  const run: Runner['run'] = async ({ isSandboxed, ...job }, given) => {
    const context = { ...given, signal: AbortSignal.any([given.signal, deps.closing]) }
    // A command that the owner lets out, such as `git push`, needs their own credentials.
    const isLetOut = !isSandboxed && !job.needs
    const env = {
      ...scrubbed(deps, await environment(), isLetOut ? 'provider-keys' : 'all'),
      ...UNATTENDED,
      ...NESTED_SHELL,
      ...NO_CALLS_HOME,
      ...job.env,
    }
    if (isSandboxed) return sandbox.run({ ...job, env }, context)
    const { cwd, signal } = context
    const start = (): Promise<Exit> => runProcess({ ...job, env, cwd, signal, isJob: Boolean(job.background) })
    return { ...(await deps.agents.whileUnsandboxed(start)), notes: [] }
  }

  return {
    environment,
    shell: async () => shellOf(await environment()),
    sandboxStatus: sandbox.status,
    jobQuestions: createJobQuestions(toolbox.permissions),
    run,
    async runProgram({ skillFolder, writes, ...program }, context) {
      const stdout = createOutput(MAX_PROGRAM_STDOUT_BYTES, PROGRAM_STDERR_BYTES)
      const stderr = createOutput(PROGRAM_STDERR_BYTES, PROGRAM_STDERR_BYTES)
      const env = { ...(await grantedVariables(deps, skillFolder ? [skillFolder] : [])), ...program.env }
      const { available: isSandboxed } = await sandbox.status()
      const job = { ...program, env, isSandboxed, onStdout: stdout.add, onStderr: stderr.add }
      const start = (): Promise<Outcome> => run(job, context)
      const reach = { isSandboxed, paths: program.needs.paths }
      const { notes, explain, exitCode, timedOut } = await (writes
        ? runUndoably(toolbox, reach, context, start)
        : start())
      const redact = (text: string): string => deps.secrets.redactFor(context.chatId, text)
      return {
        exitCode,
        timedOut,
        stdout: redact(stdout.text()),
        stderr: redact(stderr.text()),
        explain: (error) => [...notes, ...(explain?.({ output: error, hasFailed: true }) ?? [])].map(redact),
      }
    },
  }
}
