import assert from 'node:assert/strict'
import { counted, type Figure, figureOf, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

/** Listing many routines, and how late a reminder among them comes. */
export async function* measureRoutines(count: number, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { agents, routines } = stage.api
  const add = async (...changes: { path: string; content: string }[]) => agents.apply(await agents.propose({ changes }))
  await add(
    ...Array.from({ length: count }, (_, at) => ({
      path: `routines/${at}.yaml`,
      content: `remind: Number ${at}\nschedule: ${at % 60} 8 29 2 *\n`,
    })),
  )
  await routines.keepTime()
  const many = counted(count, 'routines')
  yield await timing(`Listing ${many} with their next times`, { runs }, async () =>
    assert.equal((await routines.list({})).length, count),
  )

  const dueAt = Date.now() + 3000
  const told = new Promise<number>((resolve) => stage.on('routines.notice', () => resolve(Date.now())))
  await add({ path: 'routines/soon.yaml', content: `remind: Now\nat: ${new Date(dueAt).toISOString()}\n` })
  yield figureOf(`A reminder's delay, among ${many}`, 'ms', (await told) - dueAt)
}
