import assert from 'node:assert/strict'
import { join } from 'node:path'
import { commitFiles, startGitServer } from '../../src/testing/git-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { counted, type Figure } from '../support/figures.ts'
import { createWriter, skillText, writeSkills } from '../support/generated-text.ts'
import { openStage, type Stage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { button, dialogButton, screen } from '../window/use.ts'
import { drive, type Job } from './driver.ts'

const PARTS = 5

/** From a loopback git server: the preview, the proposal and its approval. */
export async function* measureInstall(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  using cleanUp = new DisposableStack()
  const { url } = cleanUp.adopt(await startGitServer(stage.root), ({ close }) => close())
  writeSkills(join(stage.root, 'skills'), count)
  await commitFiles(stage, 'skills', {})

  const write = createWriter(count)
  const plugins = Array.from({ length: Math.ceil(count / PARTS) }, (_, at) => ({
    name: `p${at}`,
    source: `./p${at}`,
  }))
  for (const { name } of plugins) {
    for (let part = 0; part < PARTS; part++) {
      writeFiles(join(stage.root, 'market', name), {
        [`skills/s${part}/SKILL.md`]: skillText(`s${part}`, write),
        [`commands/c${part}.md`]: `${write(500)} $1`,
      })
    }
  }
  await commitFiles(stage, 'market', { '.claude-plugin/marketplace.json': JSON.stringify({ plugins }) })
  yield* drive(stage, 'from git', [
    installJob(stage, `Installing ${counted(count, 'skills')}`, `${url}/skills`),
    installJob(stage, `Installing ${counted(plugins.length, 'plugins')} of ${PARTS * 2} parts`, `${url}/market`),
  ])
}

function installJob(stage: Stage, name: string, source: string): Job {
  const { api } = stage
  const versions = async (): Promise<number> => (await api.agents.history({})).total
  let before = 0
  return {
    name,
    async before() {
      await stage.resetAgent()
      before = await versions()
    },
    async library() {
      const { previewId, skills, plugins } = await api.skills.previewInstall({ source })
      const paths = [...plugins, ...skills.filter(({ partOf }) => !partOf)].map(({ path }) => path)
      const { proposal } = await api.skills.install({ previewId, paths })
      assert(proposal)
      await api.agents.apply({ id: proposal.id, hash: proposal.hash, confirmHighRisk: true })
    },
    cli: () => ['skills', 'install', source, '--all', '--yes'],
    async window({ page }) {
      const address = '[role=dialog] form'
      await timeSteps(
        page,
        screen('Skills'),
        ['[aria-label="Install skills"]', ''],
        [`${address} input`, '', source],
        [address, ''],
      )
      const time = await timeSteps(
        page,
        ['[role=dialog] [type=submit]', ''],
        ['[role=dialog] label', 'Select all'],
        dialogButton('Install '),
        dialogButton('Apply'),
        button('Use in a chat'),
      )
      await page.keyboard.press('Escape')
      return time
    },
    after: async () => assert.equal(await versions(), before + 1),
  }
}
