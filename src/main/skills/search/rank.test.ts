import { join } from 'node:path'
import { expect, test } from 'vitest'
import { numbered, skillText, writeSkills } from '../../../testing/skill-files.ts'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

const SKILLS = [
  ['coffee', '帮你在家冲一杯好咖啡', '水温与研磨'],
  ['minutes', '会議の議事録を作成します', ''],
  ['database', 'Tunes PostgreSQL queries.', 'Look at the vacuum settings.'],
  ['resume', 'Writes a résumé.', ''],
  ['native', 'Reviews C++ code.', ''],
  ['embedded', 'Reviews C code.', ''],
  ['unit-testing', 'Writes tests.', ''],
  ['metric', 'Converts a unit, for testing.', ''],
]

test('finds a skill by what people and models write', async () => {
  const { api, cwd } = await testApp()
  const files = SKILLS.map(([name, description, body]) => [`${name}/SKILL.md`, skillText(name!, description, '', body)])
  writeFiles(join(cwd, 'skills'), Object.fromEntries(files))
  const expected = {
    咖啡: 'coffee',
    我想调整研磨度: 'coffee',
    議事録をお願い: 'minutes',
    vacuuming: 'database',
    postgres: 'database',
    ＰｏｓｔｇｒｅＳＱＬ: 'database',
    'my Résumés': 'resume',
    'c++ review': 'native',
    'unit test': 'unit-testing',
    '"vacuum" AND (NEAR* -x:': 'database',
    'the of': undefined,
    '': undefined,
  }
  const found: Record<string, unknown> = {}
  for (const query of Object.keys(expected)) found[query] = (await api.skills.search({ query }))[0]?.name
  expect(found).toEqual(expected)
})

test('skills of other folders in the index neither show nor crowd out', async () => {
  const { api, cwd, root } = await testApp()
  writeSkills(join(root, 'other/skills'), numbered('piano', 150))
  await api.skills.list({ cwd: join(root, 'other') })
  writeFiles(cwd, { 'skills/music/SKILL.md': skillText('music', 'Teaches music.', '', 'Start at the piano.') })
  expect((await api.skills.search({ query: 'piano' })).map(({ name }) => name)).toEqual(['music'])
})
