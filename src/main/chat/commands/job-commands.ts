import { fail } from '../../../shared/errors.ts'
import { jobLine } from '../../../shared/job-text.ts'
import type { CommandContext } from './command.ts'

/** `/jobs`: lists the chat's background commands. With `stop` and a number or `all`, first ends those. */
export async function showJobs({ conversation, args, t, print }: CommandContext): Promise<void> {
  const { jobs } = conversation.deps.tools
  const { chatId } = conversation
  if (args) {
    const which = /^stop\s+(\d+|all)$/i.exec(args)?.[1]?.toLowerCase()
    if (!which) throw fail('invalid', 'jobs.usage')
    const numbers = which === 'all' ? jobs.list(chatId).map(({ number }) => number) : [Number(which)]
    await Promise.all(numbers.map((number) => jobs.stop(chatId, number)))
  }
  const lines = jobs.list(chatId).map((job) => jobLine(t, job))
  print(lines.length > 0 ? [...lines, t('jobs.usage')].join('\n') : t('jobs.none'))
}
