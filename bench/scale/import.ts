import assert from 'node:assert/strict'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

/** Into another user's home, from the folder of an agent with at least this many versions. */
export async function* measureImport(source: string, versions: number, size: string): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api } = stage
  let agentId = ''
  yield await timing(`Previewing and importing an agent, ${size}`, {}, async () => {
    const { importId } = await api.evidence.previewImport({ source })
    agentId = (await api.evidence.import({ importId })).id
  })
  assert((await api.agents.history({ agentId, limit: 1 })).total >= versions)
}
