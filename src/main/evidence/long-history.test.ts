import { readdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { addRandomHistory, HISTORY_PATHS } from '../../testing/random-history.ts'
import { testApp } from '../../testing/test-app.ts'
import { withScratchRepository } from '../git/scratch-repository.ts'
import { revertsOf } from './reverts.ts'

async function withHistory(seed: number, count: number) {
  const app = await testApp()
  await app.api.agents.history({})
  await addRandomHistory(app.world, app.agentDir, seed, count)
  const lines = async (args: string[], dir?: string) => (await app.git(args, dir)).split('\n').filter(Boolean)
  return { ...app, lines }
}

// Git leaves a few objects loose, and packs many.
test.for([
  { seed: 1, count: 20 },
  { seed: 2, count: 150 },
])('origins and a path’s history agree with git on $count random versions (seed $seed)', async ({ seed, count }) => {
  const { api, lines } = await withHistory(seed, count)
  const { versions } = await api.agents.history({ limit: 1000 })
  expect(
    versions
      .map(({ commit, summary }) => `${commit} ${summary}`)
      .slice(0, -1)
      .sort(),
  ).toEqual((await lines(['log', '--format=%H %s'])).slice(0, -1).sort())
  for (const commit of await lines(['rev-parse', 'HEAD', 'HEAD~5', 'HEAD^2'])) {
    for (const path of await lines(['ls-tree', '-r', '--name-only', commit, 'memory'])) {
      const blamed = (await lines(['blame', '-ls', '--minimal', commit, '--', path])).map((line) =>
        line.replace(/ +\d+\)/, ''),
      )
      const origins = await api.evidence.origins({ path, commit })
      expect(origins.flatMap((one) => one.lines.map((line) => `${one.version.commit} ${line}`))).toEqual(blamed)
    }
  }
  const merges = new Set(await lines(['rev-list', '--merges', 'HEAD']))
  for (const path of [...HISTORY_PATHS, 'memory']) {
    const changed = (await api.agents.history({ path, limit: 1000 })).versions.map(({ commit }) => commit)
    expect(new Set(changed).difference(merges)).toEqual(
      new Set(await lines(['rev-list', '--full-history', '--no-merges', 'HEAD', '--', path])),
    )
  }
})

test('the reverts of a change are those that git’s diffs show', async () => {
  const { git, agentDir } = await withHistory(4, 80)
  const log = await git([
    'log',
    '--first-parent',
    '--reverse',
    '--no-renames',
    '--minimal',
    '-p',
    '-U0',
    '--format=%x00%H',
  ])
  const changes = log.split('\0').slice(1)
  const commits = changes.map((change) => change.slice(0, 40))
  const edits = changes.map((change) => new Set(change.match(/^[+-]- 第.*/gm)))
  const opposite = (edit: string) => (edit.startsWith('+') ? '-' : '+') + edit.slice(1)
  let compared = 0
  await withScratchRepository(join(agentDir, '.git'), async (scratch) => {
    for (let position = 2; position < commits.length; position++) {
      // A file that comes or goes counts as an empty line too.
      if (/^(new|deleted) file/m.test(changes[position]!)) continue
      const undoing = new Set(edits[position]!.values().map(opposite))
      const expected = edits.flatMap((later, at) => (at > position && !later.isDisjointFrom(undoing) ? at : []))
      expect(await revertsOf(scratch, commits, position)).toEqual(expected)
      compared += expected.length
    }
  })
  expect(compared).toBeGreaterThan(5)
})

test('an import has each version of the main line without what stays behind, and no other object', async () => {
  const { api, core, git, lines, agentDir, home } = await withHistory(5, 2200)
  const progress: number[] = []
  core.events.on('evidence.progress', ({ done }) => progress.push(done))
  const { id } = await api.evidence.import({
    ...(await api.evidence.previewImport({ source: agentDir })),
    name: 'Prentice 2',
  })
  expect(progress.slice(0, 2)).toEqual([100, 200])

  const copy = join(home, 'agents', id)
  expect(await git(['count-objects', '-v'], copy)).toContain('packs: 2')
  const log = ['log', '--first-parent', '--raw', '--no-abbrev', '--no-renames', '--format=%an %ct %s']
  const kept = ['--', 'persona.md', 'principles.md', 'memory']
  expect(await lines([...log, ...kept], copy)).toEqual(await lines([...log, ...kept]))
  expect(await git(['log', '--format=%h', '--', 'tools', '_protected-paths.yaml'], copy)).toBe('')
  expect(await git(['fsck', '--strict', '--unreachable', '--no-reflogs'], copy)).toBe('')
})

test('an import that is cancelled while it is checked, or while it is written, leaves nothing', async () => {
  const { api, core, agentDir, home } = await withHistory(5, 250)
  const stop = core.events.on('evidence.progress', ({ runId }) => void api.evidence.cancel({ runId }))
  await expect(api.evidence.previewImport({ source: agentDir })).rejects.toThrow('cancelled')
  stop()

  // Elsewhere a watcher may hear of a change only after the import has ended.
  if (process.platform !== 'linux') return
  const { importId } = await api.evidence.previewImport({ source: agentDir })
  // The first change there is the new agent's draft folder.
  const watcher = watch(join(home, 'agents'), () => void api.evidence.cancel({ runId: 'second' }))
  onTestFinished(() => watcher.close())
  await expect(api.evidence.import({ importId, runId: 'second' })).rejects.toThrow('cancelled')
  expect(readdirSync(join(home, 'agents'))).toEqual(['default'])
})
