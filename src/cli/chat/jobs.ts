import { jobLine } from '../../shared/job-text.ts'
import type { Invocation } from '../action.ts'

/** Says when one of the chat's background commands gets a link or fails, between turns too. Returns what stops this. */
export function followJobs({ app, terminal }: Invocation, chatId: string, onShown?: () => void): () => void {
  const shown = new Set<string>()
  return app.on('tools.jobsChanged', async (event) => {
    if (event.chatId !== chatId) return
    for (const job of await app.api.tools.jobs({ chatId })) {
      const line = jobLine(terminal.t, job)
      if (shown.has(line) || (!job.failure && job.links.length === 0)) continue
      shown.add(line)
      terminal.notice(`⚙ ${line}`, job.failure ? 'red' : 'green')
      onShown?.()
    }
  })
}
