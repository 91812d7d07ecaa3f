import { z } from 'zod'
import { isRecord } from '../../../shared/json.ts'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool } from '../../base/tool.ts'
import type { Hub } from '../hub.ts'
import { delegate } from './delegate.ts'

export function createTask(hub: Hub): Tool {
  const task = defineTool({
    name: 'task',
    aliases: ['Task', 'Agent', 'spawn_agent', 'sessions_spawn', 'delegate_task', 'runSubagent'],
    impliedBy: /\bsub-?agents?(\b|_type)|子代理|子智能体/i,
    description:
      'Give a job to a subagent, and get its report. It has your folder and permissions, but sees nothing of this chat: say all that it needs, and what to report. Calls in one reply run together.',
    input: z.object({
      prompt: z.string().trim().min(1),
      description: z.string().optional().describe('A title of a few words'),
      agent: z.string().trim().optional().describe('Leave out for a general one'),
      resume: z.string().trim().optional().describe('The id of an earlier subagent, to go on with it'),
    }),
    isForParent: true,
    runsWith: 'subagents',
    run: (args, context) => delegate(hub, args, context),
  })
  return {
    ...task,
    // Skills spell out the arguments of other agents' tools.
    run: (args, context) =>
      task.run(
        isRecord(args) ? { prompt: args.task ?? args.message, agent: args.subagent_type ?? undefined, ...args } : args,
        context,
      ),
  }
}
