import { messageOf } from '../../../shared/errors.ts'
import type { ToolContext } from '../../base/tool.ts'
import type { Launch } from '../shell/runner.ts'
import type { Toolbox } from '../toolbox.ts'
import { followJob } from '../undoable.ts'
import { Job } from './job.ts'
import { START_SECONDS } from './limits.ts'

const EXPLAINED_LINES = 100

interface JobStart {
  command: string
  launch: Omit<Launch, 'timeoutMs' | 'onStdout' | 'onStderr'>
  clean(text: string): string
}

/** Starts a command that outlives its call, and waits a moment for its first news. */
export async function startJob(toolbox: Toolbox, start: JobStart, context: ToolContext): Promise<Job> {
  const { deps, jobs } = toolbox
  const { command, launch, clean } = start
  const { chatId } = context
  const runner = await toolbox.runner()
  const onChange = (): void => deps.events.emit('tools.jobsChanged', { chatId })
  const isBridged = launch.isSandboxed && process.platform === 'linux'

  async function run(job: Job): Promise<number | undefined> {
    const collect = (chunk: Buffer): void => job.addOutput(chunk)
    const endRecording = await followJob(toolbox, launch, job.number, context)
    try {
      const { exitCode, notes, explain } = await runner.run(
        {
          ...launch,
          // Python keeps its output back when that goes to a pipe.
          env: { PYTHONUNBUFFERED: '1', ...launch.env },
          timeoutMs: Infinity,
          onStdout: collect,
          onStderr: collect,
          background: {
            require: runner.jobQuestions.require,
            onRefusal: (note) => job.addNote(note),
            onServers: (servers) => job.setPorts(servers),
          },
        },
        { ...context, signal: job.signal },
      )
      const explained = explain?.({ command, output: job.lastLines(EXPLAINED_LINES), hasFailed: exitCode !== 0 })
      for (const note of [...notes, ...(explained ?? [])]) job.addNote(note)
      return exitCode
    } catch (error) {
      if (!job.signal.aborted) job.addNote(messageOf(error))
      return undefined
    } finally {
      endRecording()
    }
  }

  const make = (number: number): Job =>
    new Job({ chatId, number, command: deps.secrets.redact(command), isBridged, clean, onChange })
  const job = jobs.start(chatId, command, make, run)
  try {
    await job.wait(START_SECONDS, context.signal)
    return job
  } catch (error) {
    // The model would never learn its number.
    await job.stop('user')
    throw error
  }
}
