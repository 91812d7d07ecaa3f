import assert from 'node:assert/strict'
import { join } from 'node:path'
import { type Figure, timing } from '../support/figures.ts'
import { openStage, type Stage } from '../support/stage.ts'

/** For a home in which some message has the word "report". */
export async function* measureBackup({ api, root }: Stage, size: string): AsyncGenerator<Figure> {
  const file = join(root, 'backup.zip')
  yield await timing(`Checking the health of a home, ${size}`, {}, async () => {
    const findings = await api.system.doctor({})
    assert.equal(findings.find(({ area }) => area === 'database')?.status, 'ok')
  })
  yield await timing(`Backing up, ${size}`, {}, () => api.system.backup({ file, overwrite: true }))
  // A restore closes the app that makes it, so another user's does.
  await using other = await openStage()
  yield await timing(`Restoring that backup, ${size}`, {}, () => other.api.system.restore({ file }))
  assert.match(await other.cli('sessions', 'search', 'report'), /report/)
}
