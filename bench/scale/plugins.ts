import assert from 'node:assert/strict'
import { join } from 'node:path'
import { skillText } from '../../src/testing/skill-files.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

const PARTS = 5

export async function* measurePlugins(runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage({})
  for (const count of [20, 200]) {
    const source = join(stage.cwd, `market-${count}`)
    const plugins = Array.from({ length: count }, (_, index) => ({ name: `p${index}`, source: `./p${index}` }))
    writeFiles(source, { '.claude-plugin/marketplace.json': JSON.stringify({ plugins }) })
    for (const { name } of plugins) {
      for (let part = 0; part < PARTS; part++) {
        writeFiles(join(source, name), {
          [`skills/s${part}/SKILL.md`]: skillText(`s${part}`),
          [`commands/c${part}.md`]: 'Do $1.',
        })
      }
    }
    yield await timing(`Previewing a marketplace of ${count} plugins`, { runs: Math.min(runs, 3) }, async () =>
      assert.equal((await stage.api.skills.previewInstall({ source })).plugins.length, count),
    )
  }
}
