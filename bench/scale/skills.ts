import assert from 'node:assert/strict'
import { join } from 'node:path'
import { skillText } from '../../src/testing/skill-files.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'
import { placeSkills, type SkillSet } from './skill-set.ts'

const QUERIES = ['pdf report', 'deploy cloud service', 'review code security', 'convert image', 'email budget table']
/** The size that the targets are set for. */
const TARGET_SKILLS = 10_000

export async function* measureSkills(set: SkillSet, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage({ watch: true })
  const { api, cli } = stage
  const root = join(stage.cwd, '.agents/skills')
  const size = placeSkills(root, set)
  const limit = (milliseconds: number): number | undefined => (set.count <= TARGET_SKILLS ? milliseconds : undefined)
  const queryOf = (run: number): string => QUERIES[run % QUERIES.length] ?? ''

  yield await timing(`First indexing, ${size}`, {}, () => api.skills.refresh({}))
  yield await timing(`Skill search, ${size}`, { runs: runs * 3, limit: limit(20) }, async (run) =>
    assert.notEqual((await api.skills.search({ query: queryOf(run) })).length, 0),
  )
  yield await timing(`A turn in a new chat, ${size}`, { runs }, async (run) => {
    const { id } = await api.chats.create({ cwd: stage.cwd })
    assert.equal((await api.chats.run({ chatId: id, text: queryOf(run) })).text, 'Done.')
  })
  const [edited] = await api.skills.page({ scope: 'project', status: 'ready', limit: 1 }).then(({ skills }) => skills)
  assert(edited)
  async function writeUntilSeen(folder: string, name: string, description: string): Promise<void> {
    const heard = Promise.withResolvers()
    const stop = stage.on('skills.changed', heard.resolve)
    writeFiles(folder, { 'SKILL.md': skillText(name, description) })
    await heard.promise
    stop()
    assert.equal((await api.skills.get({ skill: name })).description, description)
  }
  yield await timing(`An edited skill takes effect, ${size}`, { runs, limit: limit(100) }, (run) =>
    writeUntilSeen(edited.path, edited.name, `Edit ${run}.`),
  )
  yield await timing(`A new skill takes effect, ${size}`, { runs }, (run) =>
    writeUntilSeen(join(root, `new-${run}`), `new-${run}`, 'New.'),
  )
  yield await timing(`\`prentice run\`, ${size}`, { runs: 3 }, (run) => cli('run', queryOf(run)))
  yield await timing(`\`prentice skills search\`, ${size}`, { runs: 3 }, (run) => cli('skills', 'search', queryOf(run)))
  yield await timing(`\`prentice skills list\`, ${size}`, {}, () => cli('skills', 'list', '--json'))
}
