import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool, ToolResult } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { endingText, hasFailed } from './ending.ts'
import type { Job } from './job.ts'
import { DEFAULT_WAIT_SECONDS, MAX_WAIT_SECONDS } from './limits.ts'

export function createJobTools(toolbox: Toolbox): Tool[] {
  const { jobs } = toolbox
  return [
    defineTool({
      name: 'job_output',
      aliases: ['BashOutput', 'TaskOutput'],
      description: "A background job's state and new output. It first waits for the job to end or to start a server.",
      input: z.object({ job: z.number(), wait_seconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional() }),
      writes: true,
      async run({ job: number, wait_seconds }, context) {
        const job = jobs.get(context.chatId, number)
        const seconds = wait_seconds ?? (job.servers.length > 0 ? 0 : DEFAULT_WAIT_SECONDS)
        await (await toolbox.runner()).jobQuestions.during(context, () => job.wait(seconds, context.signal))
        return { ...reportOn(toolbox, job), isPoll: !job.ending }
      },
    }),
    defineTool({
      name: 'stop_job',
      aliases: ['KillShell', 'KillBash', 'TaskStop'],
      description: 'End a background job. A command cannot see or kill it.',
      input: z.object({ job: z.number() }),
      async run({ job: number }, { chatId }) {
        const job = jobs.get(chatId, number)
        await job.stop('model')
        return { ...reportOn(toolbox, job), isError: false }
      },
    }),
  ]
}

/** For the model: the new output, and what the job is doing now. */
export function reportOn({ jobs }: Toolbox, job: Job): ToolResult {
  const { number, ending, servers } = job
  const { output, notes } = job.read()
  if (ending) jobs.markTold(job)
  const state = ending
    ? `Job ${number} ${endingText(ending)}.`
    : `Job ${number} is running${servers.length > 0 ? '' : ', with no server so far'}.`
  const addresses = servers.map(({ port, hostPort, link }) =>
    port === hostPort
      ? `Your commands and the user's browser reach it at ${link}`
      : `Your commands reach it at localhost:${port}. Outside the sandbox that port is taken, so give the user ${link}`,
  )
  const remarks = [state, ...addresses, ...notes].map((remark) => `[${remark}]`)
  return { text: [output || '(no new output)', ...remarks].join('\n'), isError: hasFailed(ending) }
}
