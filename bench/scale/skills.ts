import assert from 'node:assert/strict'
import { appendFileSync, cpSync, globSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { counted, type Figure, timing } from '../support/figures.ts'
import { writeSkills } from '../support/generated-text.ts'
import { openStage } from '../support/stage.ts'

const QUERIES = ['pdf report', 'deploy cloud service', 'review code security', 'convert image', 'email budget table']
/** The size that the targets are set for. */
const TARGET_SKILLS = 10_000

/** With a corpus, the skills are an even sample of it. */
export async function* measureSkills(
  { count, corpus }: { count: number; corpus?: string },
  runs: number,
): AsyncGenerator<Figure> {
  await using stage = await openStage({ watch: true })
  const { api, cli } = stage
  const root = join(stage.cwd, '.agents/skills')
  if (corpus) copySample(corpus, root, count)
  else writeSkills(root, count)
  const size = counted(count, corpus ? 'real skills' : 'skills')
  const limit = (milliseconds: number): number | undefined => (count <= TARGET_SKILLS ? milliseconds : undefined)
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
  yield await timing(`An edited skill takes effect, ${size}`, { runs, limit: limit(100) }, async (run) => {
    const heard = Promise.withResolvers()
    const stop = stage.on('skills.changed', heard.resolve)
    appendFileSync(join(edited.path, 'SKILL.md'), `\nEdit ${run}.\n`)
    await heard.promise
    stop()
  })
  yield await timing(`\`prentice run\`, ${size}`, { runs: 3 }, (run) => cli('run', queryOf(run)))
  yield await timing(`\`prentice skills search\`, ${size}`, { runs: 3 }, (run) => cli('skills', 'search', queryOf(run)))
  yield await timing(`\`prentice skills list\`, ${size}`, {}, () => cli('skills', 'list', '--json'))
}

function copySample(corpus: string, root: string, count: number): void {
  const files = globSync('**/SKILL.md', { cwd: corpus }).toSorted()
  for (let index = 0; index < count; index++) {
    const folder = dirname(files[Math.floor((index * files.length) / count)] ?? '')
    cpSync(join(corpus, folder), join(root, folder), { recursive: true })
  }
}
