import { statSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { BASH } from '../../../shared/known-tools.ts'
import type { ChatAccess } from '../deps.ts'
import { defineTool } from '../../base/define-tool.ts'
import type { ToolsDeps } from '../deps.ts'
import type { Job } from '../jobs/job.ts'
import { startJob } from '../jobs/start.ts'
import { reportOn } from '../jobs/tools.ts'
import { requireRead, targetOf } from '../permissions/file-access.ts'
import type { PermissionRequest } from '../permissions/permissions.ts'
import { placesOf } from '../permissions/places.ts'
import type { Outcome } from '../sandbox/sandbox.ts'
import type { Tool, ToolContext, ToolResult } from '../../base/tool.ts'
import { grantedVariables } from '../../settings/skill-secrets.ts'
import type { Toolbox } from '../toolbox.ts'
import { approveCommand, runUndoably } from '../undoable.ts'
import { shellOf } from './environment.ts'
import { createLiveOutput, createOutput } from './output.ts'

const DEFAULT_TIMEOUT_SECONDS = 120
const MAX_TIMEOUT_SECONDS = 3600
const MAX_COMMAND_BYTES = 100_000
const MAX_READ_PATHS = 20
const OUTPUT_HEAD_BYTES = 10_000
const OUTPUT_TAIL_BYTES = 20_000

const input = z.object({
  command: z.string().trim().min(1),
  timeout_seconds: z.number().min(1).max(MAX_TIMEOUT_SECONDS).optional(),
  background: z.boolean().optional().describe('For a server or watcher: it runs on as a job, with no time limit'),
  read: z
    .array(z.string().min(1))
    .max(MAX_READ_PATHS)
    .optional()
    .describe('Paths outside the working folder that it reads'),
  unsandboxed: z.boolean().optional().describe("Only if it needs the user's credentials, or to write elsewhere"),
})

export function createBash(toolbox: Toolbox): Tool {
  const language = shellOf(toolbox.deps.env).name
  return defineTool({
    name: BASH,
    aliases: ['Bash', 'Shell'],
    description:
      `Run a ${language} command in the working folder. It ends after ${DEFAULT_TIMEOUT_SECONDS} seconds by default. ` +
      'Neither cd nor variables carry over to the next call. Nobody can type into it: avoid prompts, pagers and editors. ' +
      'The app asks the user where it needs to, but destroy no work that you were not told to. ' +
      'If the user or the sandbox stops you, say what you needed, and do not work around it.',
    input,
    // Other agents call it `run_in_background`. Ignored, that would hold the turn until the time limit.
    normalize: (args) => ({ background: args.run_in_background, ...args }),
    writes: true,
    patterns: {
      allow: async (pattern, { command = '' }) =>
        (await import('../permissions/command-rules.ts')).fitsPattern(pattern, String(command)),
      advice: 'Give one such command in each call, with no pipe, redirection or substitution',
    },
    run: async (args, context) =>
      (await toolbox.runner()).jobQuestions.during(context, () => runCommand(toolbox, args, context)),
  })
}

async function runCommand(toolbox: Toolbox, args: z.output<typeof input>, context: ToolContext): Promise<ToolResult> {
  const { deps } = toolbox
  const { command, timeout_seconds: seconds = DEFAULT_TIMEOUT_SECONDS } = args
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new Error('The command is too long. Put it in a file with write_file, and run that.')
  }
  const runner = await toolbox.runner()
  // The first time, the sandbox and the local API start side by side.
  const [{ isSandboxed, unasked }, localApi, shell] = await Promise.all([
    approve(toolbox, args, context),
    localApiFor(deps, context),
    runner.shell(),
  ])
  const approved = isSandboxed ? await approveReads(toolbox, args.read ?? [], context) : []
  const secrets = await grantedVariables(deps, placesOf(deps, context).activeSkills)

  const clean = (text: string): string => deps.secrets.redactFor(context.chatId, stripVTControlCharacters(text))
  const launch = {
    // One pipe keeps errors in their place among the output.
    argv: shell.argv(shell.name === 'PowerShell' ? command : `exec 2>&1; ${command}`),
    env: { ...secrets, PRENTICE_API: localApi?.url, PRENTICE_TOKEN: localApi?.token },
    openHosts: localApi ? [new URL(localApi.url).host] : [],
    isSandboxed,
    approved,
  }
  if (args.background) {
    const start = (): Promise<Job> => startJob(toolbox, { command, launch, clean }, context)
    return reportOn(toolbox, await runUndoably(toolbox, { isSandboxed, unasked }, context, start))
  }

  const output = createOutput(OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES)
  const live = createLiveOutput((text) => context.onOutput(clean(text)))
  const collect = (chunk: Buffer): void => {
    output.add(chunk)
    live.add(chunk)
  }
  const timed = { ...launch, timeoutMs: seconds * 1000, onStdout: collect, onStderr: collect }
  const run = (): Promise<Outcome> => runner.run(timed, context).finally(live.end)
  const outcome = await runUndoably(toolbox, { isSandboxed, unasked }, context, run)
  const result = resultOf(clean(output.text()).trimEnd(), outcome, { seconds, command })
  const proposalId = localApi?.takeProposals().at(-1)
  return proposalId ? { ...result, card: { kind: 'proposal', proposalId } } : result
}

/** Few commands use the local API, so they run even if it cannot start. */
async function localApiFor(deps: ToolsDeps, { chatId, agent }: ToolContext): Promise<ChatAccess | undefined> {
  try {
    return await deps.localApiAccess({ chatId, agentId: agent.id })
  } catch (error) {
    deps.log.error('The local API did not start', error)
    return undefined
  }
}

/** Gets permission to run the command, and says whether that is in the sandbox. */
async function approve(
  toolbox: Toolbox,
  { command, unsandboxed, background }: z.output<typeof input>,
  context: ToolContext,
): Promise<{ isSandboxed: boolean; unasked?: PermissionRequest }> {
  const { deps, permissions } = toolbox
  const [{ available }, { sandboxedRequest, unsandboxedRequest }] = await Promise.all([
    deps.tools.sandboxStatus(),
    import('../permissions/command-access.ts'),
  ])
  const outside = unsandboxedRequest(command, placesOf(deps, context), available)
  const isSandboxed = available && !unsandboxed && !(await permissions.isGranted(outside, context))
  const request = isSandboxed ? sandboxedRequest(command) : outside
  if (background) request.question.notes.push(phrase('tools.notes.background'))
  return { isSandboxed, unasked: await approveCommand(toolbox, request, { isSandboxed }, context) }
}

/** Asks as `read_file` would, and gives the real paths. */
async function approveReads(toolbox: Toolbox, paths: string[], context: ToolContext): Promise<string[]> {
  const targets = paths.map((path) => targetOf(toolbox.deps, path, context))
  for (const target of targets) {
    const isFolder = statSync(target.path, { throwIfNoEntry: false })?.isDirectory()
    await requireRead(toolbox, { ...target, isFolder }, context)
  }
  return targets.map(({ path }) => path)
}

function resultOf(
  output: string,
  { exitCode, timedOut, hadChildren, notes, explain }: Outcome,
  { seconds, command }: { seconds: number; command: string },
): ToolResult {
  const isError = exitCode !== 0
  const remarks = [
    timedOut &&
      `Ended after ${seconds} seconds. Raise timeout_seconds if it needs longer, or use background: true for a server.`,
    isError && !timedOut && `Exit code ${exitCode}`,
    hadChildren &&
      'The programs that this command left running were ended with it. To keep one running, call again with background: true.',
    ...notes,
    ...(explain?.({ command, output, hasFailed: isError }) ?? []),
  ]
  const lines = [output || '(no output)', ...remarks.filter(Boolean).map((remark) => `[${remark}]`)]
  return { text: lines.join('\n'), isError }
}
