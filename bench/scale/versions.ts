import assert from 'node:assert/strict'
import { execa } from 'execa'
import type { Proposal } from '../../src/shared/contract/agents.ts'
import { counted, type Figure, timing } from '../support/figures.ts'
import { createWriter, editionOf, skillText } from '../support/generated-text.ts'
import { openStage, type Stage } from '../support/stage.ts'
import { BREAK, FIRST_FILES, measureEvidence } from './evidence.ts'
import { measureImport } from './import.ts'

/** The size that the targets are set for. */
const TARGET_VERSIONS = 1000

export async function* measureVersions(versions: number, skills: number, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, cli } = stage
  await seedHistory(stage, versions, skills)
  const size = `${counted(versions, 'versions')} and ${counted(skills, 'installed skills')}`
  const options = { runs, limit: versions <= TARGET_VERSIONS ? 100 : undefined }

  yield await timing(`First reading of the history, ${size}`, {}, () => api.agents.history({}))
  const { versions: history, total } = await api.agents.history({ limit: versions })
  assert(total >= versions)
  yield await timing(`Opening the history, ${size}`, options, () => api.agents.history({}))
  yield* measureEvidence(stage, size)
  yield* measureImport(stage.agentDir, versions, size)
  yield await timing(`Proposing and applying a change, ${size}`, options, async (run) =>
    apply(stage, await api.agents.propose({ changes: [{ path: 'memory/tea.md', content: `Cup ${run}.\n` }] })),
  )
  yield await timing(`Rolling back half the history, ${size}`, options, async (run) =>
    apply(stage, await api.agents.rollback({ commit: history[versions / 2 - run]?.commit ?? '' })),
  )
  yield await timing(`\`prentice agent history\`, ${size}`, { runs: 3 }, () => cli('agent', 'history', '--json'))
  await cli('skills', 'list')
  yield await timing(`\`prentice run\`, ${size}`, { runs: 3 }, () => cli('run', 'Hello.'))

  const { url } = await api.agents.serve({})
  const headers = { authorization: `Bearer ${(await api.agents.createToken({ role: 'owner' })).token}` }
  async function request(method: string, path: string, body?: string): Promise<Proposal> {
    const response = await fetch(`${url}/api/agents/default/${path}`, { method, headers, body })
    assert(response.ok, `${path} answered ${response.status}`)
    return response.json()
  }
  yield await timing(`The history over HTTP, ${size}`, options, () => request('GET', 'history'))
  yield await timing(`Proposing and applying over HTTP, ${size}`, options, async (run) => {
    const { id, hash } = await request('PUT', 'files/memory/tea.md', `Pot ${run}.\n`)
    await request('POST', `pending/${id}/apply`, JSON.stringify({ hash }))
  })
}

export async function* measureHugeDiff(lines: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  // Four lines in five are both removed and added.
  const propose = (edition: number): Promise<Proposal> =>
    stage.api.agents.propose({ changes: [{ path: 'notes.txt', content: editionOf(edition, lines / 1.6) }] })
  await apply(stage, await propose(1))
  yield await timing(`Proposing, showing and applying a diff of ${counted(lines, 'lines')}`, {}, async () => {
    const shown = await stage.api.agents.proposalDiff({ id: (await propose(2)).id })
    assert(shown.diff.split('\n').length >= lines)
    await apply(stage, shown)
  })
}

function apply({ api }: Stage, { id, hash }: Proposal): Promise<Proposal> {
  return api.agents.apply({ id, hash, confirmHighRisk: true })
}

/** One commit installs the skills, one breaks a check, and each of the others rewrites one of twenty memories. */
export async function seedHistory({ cli, git, agentDir }: Stage, versions: number, skills: number): Promise<void> {
  await cli('agent', 'history')
  const branch = await git(['symbolic-ref', 'HEAD'])
  const write = createWriter(versions)
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`
  const file = (path: string, text: string): string => `M 100644 inline ${path}\n${data(text)}`
  const commit = (summary: string): string =>
    `commit ${branch}\ncommitter Owner <owner@example.com> now\n${data(summary)}`
  const notes = Array.from(
    { length: versions },
    (_, at) => commit(`Note ${at}`) + file(`memory/${at % 20}.md`, write(200)),
  )
  const input = [
    `${commit('Install skills')}from ${branch}^0\n`,
    ...Array.from({ length: skills }, (_, at) => file(`skills/s-${at}/SKILL.md`, skillText(`s-${at}`, write))),
    ...FIRST_FILES.map(([path, text]) => file(path, text)),
    ...notes.toSpliced(versions / 3, 0, commit(BREAK.summary) + file(BREAK.path, BREAK.text)),
  ].join('')
  await execa({ cwd: agentDir, input })`git fast-import --quiet --date-format=now`
  await git(['reset', '--hard'])
}
