import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { conflictsOf, resolve } from '../../shared/conflicts.ts'
import type { Proposal } from '../../shared/contract/agents.ts'
import { PrenticeError } from '../../shared/errors.ts'
import { testGate } from '../../testing/gate.ts'
import { writeFiles } from '../../testing/world.ts'

const PATHS = [
  'persona.md',
  'principles.md',
  '_protected-paths.yaml',
  'memory/a.md',
  'memory/茶.md',
  'skills/s/run',
  'skills/s/run/x',
]
const LINES = ['- Tea', '- Coffee', '## L0', '## Never', '<!--', '## Other', '']

const step = fc.record({
  kind: fc.constantFrom(
    'propose',
    'propose',
    'own',
    'edit',
    'disk',
    'decide',
    'decide',
    'decide',
    'reject',
    'undo',
    'rollback',
  ),
  path: fc.constantFrom(...PATHS),
  line: fc.constantFrom(...LINES),
  how: fc.constantFrom('insert', 'insert', 'append', 'append', 'replace', 'delete', 'chmod'),
  role: fc.constantFrom('owner' as const, 'member' as const, 'agent' as const),
  pick: fc.nat(50),
})

function filesIn(dir: string) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((one) => one.isFile())
  const paths = files
    .map((one) => relative(dir, join(one.parentPath, one.name)))
    .filter((path) => !path.startsWith('.git'))
  return Object.fromEntries(
    paths.map((path) => [path, [readFileSync(join(dir, path), 'hex'), statSync(join(dir, path)).mode]]),
  )
}

test('protected content changes only by the owner, and a rollback restores the tree byte for byte', async () => {
  let [commits, rollbacks] = [0, 0]
  const run = async (steps: (typeof step extends fc.Arbitrary<infer JournalEntry> ? JournalEntry : never)[]) => {
    const { agents, as, approve, current, agentDir, first, expectClean } = await testGate()
    const byOwner = new Set<string>()
    const trees = new Map([[first.commit, filesIn(agentDir)]])
    // Read by plain patterns, so that the test does not lean on the code that it tests.
    const guarded = async () => {
      const agent = await current()
      const parts = (text: string, name: string) =>
        text.replace(/\n+/g, '\n').match(new RegExp(`^## ${name}.*(\n(?!##? ).+)*`, 'gm'))
      return JSON.stringify([
        parts(agent.persona, 'L0'),
        parts(agent.principles, '(Never|L0)'),
        await agent.read('_protected-paths.yaml'),
      ])
    }
    const discardEdits = async () => {
      for (let round = 0; round < 2; round++) {
        for (const edit of await agents.pending({})) if (edit.onDisk) await agents.reject(edit).catch(() => {})
      }
    }

    for (const { kind, path, line, how, role, pick } of steps) {
      const before = await guarded()
      const lines = ((await (await current()).read(path)) ?? '').split('\n')
      lines.splice(how === 'append' ? lines.length : pick % lines.length, how === 'replace' ? 1 : 0, line)
      const content = lines.join('\n')
      const changes = [
        how === 'delete' ? { path, delete: true as const } : { path, content, executable: how === 'chmod' },
      ]
      const pending = await agents.pending({})
      const chosen = pending[pick % pending.length]
      const commit = [...trees.keys()][pick % trees.size]!
      let mayChange = false
      try {
        if (kind === 'propose') await as(role === 'owner' ? 'agent' : role).propose({ changes })
        else if (kind === 'own') {
          mayChange = true
          await approve(await agents.propose({ changes }))
        } else if (kind === 'undo') byOwner.add((await agents.undo({ commit })).id)
        else if (kind === 'edit' && chosen) byOwner.add((await agents.editProposal({ id: chosen.id, changes })).id)
        else if (kind === 'reject' && chosen) await as(role).reject(chosen)
        else if (kind === 'decide' && chosen) {
          mayChange = role === 'owner' && (byOwner.has(chosen.id) || chosen.kind === 'outside')
          await as(role).apply({ ...chosen, confirmHighRisk: true })
        } else if (kind === 'rollback') {
          mayChange = true
          await approve(await agents.rollback({ commit }))
          await discardEdits()
          expect(filesIn(agentDir)).toEqual(trees.get(commit))
          rollbacks++
        } else if (kind === 'disk') {
          const file = join(agentDir, path)
          if (how === 'chmod' && existsSync(file) && statSync(file).isFile()) chmodSync(file, 0o755)
          else if (path !== 'skills/s/run/x') {
            rmSync(file, { recursive: true, force: true })
            if (how !== 'delete') writeFiles(agentDir, { [path]: content })
          }
        }
      } catch (error) {
        if (!(error instanceof PrenticeError) || error.failure.kind === 'failed') throw error
      }
      if (!mayChange) expect(await guarded()).toBe(before)
      const head = (await current()).commit
      if (!trees.has(head)) {
        commits++
        await discardEdits()
        trees.set(head, filesIn(agentDir))
      }
    }
    await discardEdits()
    await expectClean()
  }
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 50, maxLength: 60 }), run), {
    seed: 4,
    numRuns: 6,
    endOnFailure: true,
  })
  expect(commits).toBeGreaterThan(30)
  expect(rollbacks).toBeGreaterThan(5)
}, 120_000)

const editingStep = fc.record({
  kind: fc.constantFrom('disk', 'disk', 'files', 'propose', 'open', 'open', 'save', 'save', 'apply', 'apply', 'reject'),
  how: fc.constantFrom('add', 'reword', 'both'),
  choice: fc.constantFrom('current' as const, 'proposed' as const, 'both' as const),
  pick: fc.nat(50),
  line: fc.nat(50),
})

test('with editors open, saves on disk and conflicts, no line is lost or reverted unasked', async () => {
  const seen = { staleSaves: 0, conflicts: 0 }
  const run = async (steps: (typeof editingStep extends fc.Arbitrary<infer JournalEntry> ? JournalEntry : never)[]) => {
    const { agents, approve, change, propose, current, agentDir, onDisk } = await testGate()
    const path = 'memory/rules.md'
    await change({ path, content: '- rule <a>\n- rule <b>\n' })
    const marksIn = (text = '') => text.match(/<\w+>/g) ?? []
    const committed = async () => (await (await current()).read(path))!
    const textsOf = async (proposals: Proposal[]) =>
      (await Promise.all(proposals.map(async ({ id }) => (await agents.proposalFile({ id, path })).after))).join()
    // Every line has a mark of its own. It is `wanted` until somebody who sees it rewords it or turns it down.
    const wanted = new Set<string>()
    const declined = new Set<string>()
    const everCommitted = new Set<string>()
    const turnDown = (marks: string[]) => marks.forEach((mark) => wanted.delete(mark) && declined.add(mark))
    let marks = 0
    function write(text: string, how: string, line: number) {
      const lines = text.split('\n').slice(0, -1)
      const fresh = Array.from({ length: how === 'both' ? 2 : 1 }, () => `<${marks++}>`)
      const removed = lines.splice(line % lines.length, how === 'add' ? 0 : 1, ...fresh.map((mark) => `- rule ${mark}`))
      for (const mark of fresh) wanted.add(mark)
      for (const mark of marksIn(removed.join())) [wanted, declined].forEach((set) => set.delete(mark))
      return `${lines.join('\n')}\n`
    }
    const editors: ({ id: string; hash: string } & Awaited<ReturnType<typeof agents.proposalFile>>)[] = []

    for (const { kind, how, choice, pick, line } of steps) {
      const pending = await agents.pending({})
      const chosen = pending[pick % pending.length]
      const file = chosen && (await agents.proposalFile({ id: chosen.id, path }))
      if (kind === 'disk') writeFiles(agentDir, { [path]: write(onDisk(path), how, line) })
      else if (kind === 'files') await change({ path, content: write(await committed(), how, line) })
      else if (kind === 'propose') await propose({ path, content: write(await committed(), how, line) })
      else if (kind === 'save' && editors.length > 0) {
        const { id, hash, after, base } = editors.splice(pick % editors.length, 1)[0]!
        if ((await agents.proposal({ id })).hash !== hash) seen.staleSaves++
        const changes = [{ path, content: write(after!, how, line) }]
        await agents.editProposal({ id, changes, bases: { [path]: base } })
      } else if (!chosen || !file) continue
      else if (kind === 'reject') {
        await agents.reject(chosen)
        turnDown(marksIn(file.after).filter((mark) => !file.before!.includes(mark)))
      } else if (file.conflict) {
        seen.conflicts++
        const places = conflictsOf(file)
        const changes = [resolve(file, Array(places.length).fill(choice))]
        await agents.editProposal({ id: chosen.id, changes, bases: { [path]: file.base } })
        if (choice !== 'both') {
          turnDown(places.flatMap((place) => marksIn(choice === 'current' ? place.proposed : place.current)))
        }
      } else if (kind === 'open') editors.push({ ...chosen, ...file })
      else if (kind === 'apply') await approve(chosen)

      const head = await committed()
      for (const mark of marksIn(head)) everCommitted.add(mark)
      const live = head + onDisk(path) + (await textsOf(await agents.pending({})))
      const kept = live + [...everCommitted].join() + (await textsOf(await agents.discarded({})))
      expect([...wanted].filter((mark) => !(everCommitted.has(mark) ? head : live).includes(mark))).toEqual([])
      expect([...declined].filter((mark) => !kept.includes(mark))).toEqual([])
    }
  }
  await fc.assert(fc.asyncProperty(fc.array(editingStep, { minLength: 40, maxLength: 50 }), run), {
    seed: 15,
    numRuns: 6,
    endOnFailure: true,
  })
  expect(seen.staleSaves).toBeGreaterThan(5)
  expect(seen.conflicts).toBeGreaterThan(5)
}, 120_000)
