import assert from 'node:assert/strict'
import { join } from 'node:path'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'
import { placeSkills, type SkillSet } from './skill-set.ts'

/** From a folder into a new agent: the preview, the proposal and its approval. */
export async function* measureInstall(set: SkillSet): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api } = stage
  const source = join(stage.root, 'source')
  const size = placeSkills(source, set)
  await api.agents.history({})
  yield await timing(`Installing from a folder, ${size}`, {}, async () => {
    const { previewId, skills } = await api.skills.previewInstall({ source })
    const { proposal } = await api.skills.install({ previewId, paths: skills.map(({ path }) => path) })
    assert(proposal)
    await api.agents.apply({ id: proposal.id, hash: proposal.hash, confirmHighRisk: true })
  })
  const installed = (await api.skills.list({})).filter(({ path }) => path.startsWith(stage.agentDir))
  // A few real skills are not usable, and so are not offered.
  assert(installed.length >= set.count * 0.9)
}
