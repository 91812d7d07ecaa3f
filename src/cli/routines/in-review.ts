import { caveatOf } from '../../shared/routine-text.ts'
import type { Invocation } from '../action.ts'
import { askPermission } from '../chat/questions.ts'
import { printableProse } from '../terminal.ts'
import { factLines, runLine } from './text.ts'

type Reviewer = Pick<Invocation, 'app' | 'terminal'>

/** What each routine in a proposal would do, on stderr. */
export async function showProposedRoutines({ app, terminal }: Reviewer, proposalId: string): Promise<void> {
  for (const routine of await app.api.routines.proposed({ proposalId })) {
    terminal.notice(routine.name, 'bold')
    for (const line of factLines(terminal, app.language(), routine)) terminal.notice(`  ${line}`, 'reset')
    const caveat = caveatOf(terminal.t, routine)
    if (caveat) terminal.notice(`  ${caveat}`, 'yellow')
  }
}

export async function tryProposedRoutines({ app, terminal }: Reviewer, proposalId: string): Promise<void> {
  const { routines } = app.api
  for (const { name, hash } of await routines.proposed({ proposalId })) {
    const { id: runId } = await routines.tryProposed({ proposalId, name, hash })
    let asked: string | undefined
    const stop = app.on('routines.changed', async () => {
      const { question } = await routines.run({ runId })
      if (!question || question.id === asked) return
      asked = question.id
      await routines.answer({ runId, questionId: question.id, answer: await askPermission(terminal, question) })
    })
    const run = await routines.waitFor({ runId }).finally(stop)
    terminal.notice(runLine(terminal, run))
    if (run.text) terminal.notice(printableProse(run.text), 'reset')
  }
}
