import { teach } from '../../src/testing/taught-model.ts'
import { counted, type Figure, figureOf } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { button, CHAT_ROW, COMPOSER, screen } from '../window/use.ts'
import { drive } from './driver.ts'

/** Listing many routines, running one, and how late a reminder among them comes. */
export async function* measureRoutines(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model } = stage
  const { routines } = api
  const files = Array.from({ length: count }, (_, at) => ({
    path: `routines/job-${at}.yaml`,
    content: `prompt: Report ${at}\nschedule: ${at % 60} 8 29 2 *\n`,
  }))
  await teach(api, 'Add routines', ...files)
  const [first] = await routines.list({})
  const size = counted(count, 'routines')
  yield* drive(stage, size, [
    {
      name: 'Listing routines with their next times',
      library: () => routines.list({}),
      cli: () => ['routines', 'list'],
      async window({ page }) {
        await timeSteps(page, screen('Chats'), [COMPOSER, ''])
        return timeSteps(page, screen('Routines'), [CHAT_ROW, 'job-'])
      },
      gives: /job-0/,
    },
    {
      name: 'Running one',
      before: (round) => model.queue(`News ${round}.`),
      library: async () => routines.waitFor({ runId: (await routines.start(first!)).id }),
      cli: () => ['routines', 'run', 'job-0'],
      window: ({ page }, round) => timeSteps(page, button('Run now'), ['body', `News ${round}.`]),
      gives: /News/,
    },
  ])

  await routines.keepTime()
  const dueAt = Date.now() + 3000
  const told = new Promise<number>((resolve) => stage.on('routines.notice', () => resolve(Date.now())))
  await teach(api, 'Remind', {
    path: 'routines/soon.yaml',
    content: `remind: Now\nat: ${new Date(dueAt).toISOString()}\n`,
  })
  yield figureOf(`A reminder's delay, ${size}`, 'ms', (await told) - dueAt)
}
