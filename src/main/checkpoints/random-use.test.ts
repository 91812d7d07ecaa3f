import fs from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { outcomeOf } from '../../shared/errors.ts'
import { treeOf, undoBench } from '../../testing/undo-bench.ts'

const path = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e', 'd/e/f', '文')
const line = fc.nat(5)
const command = fc.record({
  does: fc.constantFrom('rm', 'wipe', 'overwrite', 'insert', 'replace', 'mv', 'chmod', 'link'),
  path,
  to: path,
  line,
})
const userEdit = fc.record({ does: fc.constant('type' as const), path, line })
const action = fc.oneof(
  fc.record({
    does: fc.constant('turn' as const),
    calls: fc.array(fc.oneof(command, command, userEdit), { maxLength: 4 }),
  }),
  userEdit,
  fc.record({ does: fc.constantFrom('undo', 'redo'), back: fc.nat(3), only: fc.option(path, { freq: 2 }) }),
)

test.skipIf(process.platform === 'win32')(
  'nothing that the user wrote is ever lost',
  { timeout: 120_000 },
  async () => {
    const { act, root, checkpoints } = await undoBench()
    const seen = { merged: 0, conflict: 0, exact: 0 }
    let count = 0

    const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 16 }), async (actions) => {
      const folder = fs.mkdtempSync(join(root, 'run-'))
      const at = (name: string) => join(folder, name)
      const typed: string[] = []
      const onDisk = () => typed.filter((text) => Object.values(treeOf(folder)).join().includes(text))
      /** Like a command, it may fail on what earlier ones left. */
      const tried = async (work: () => unknown) => (await outcomeOf(work)).ok
      function write(name: string, text: string, index: number, replaced: number) {
        fs.mkdirSync(dirname(at(name)), { recursive: true })
        const lines = fs.existsSync(at(name)) ? fs.readFileSync(at(name), 'utf8').split(/(?<=\n)/) : []
        fs.writeFileSync(at(name), lines.toSpliced(index, replaced, text).join(''))
      }
      async function type(name: string, index: number) {
        const text = `user ${count++}\n`
        if (await tried(() => write(name, text, index, 0))) typed.push(text)
      }
      const run = ({ does, path, to, line }: typeof command extends fc.Arbitrary<infer Value> ? Value : never) =>
        ({
          rm: () => fs.rmSync(at(path), { recursive: true }),
          wipe: () => fs.readdirSync(folder).forEach((name) => fs.rmSync(at(name), { recursive: true })),
          overwrite: () => write(path, `agent ${count++}\n`, 0, Infinity),
          insert: () => write(path, `agent ${count++}\n`, line, 0),
          replace: () => write(path, `agent ${count++}\n`, line, 1),
          mv: () => fs.renameSync(at(path), at(to)),
          chmod: () => fs.chmodSync(at(path), 0o700 + line),
          link: () => fs.symlinkSync(at(to), at(path)),
        })[does]
      for (const name of ['a', 'b', 'd/a', 'd/e/f']) for (let index = 0; index < 4; index++) await type(name, index)

      const turns: string[] = []
      /** What an undo or redo takes off the disk must be what the opposite brings back. */
      async function toggle(direction: 'undo' | 'redo', turnId: string, paths?: string[]) {
        const [before, visible] = [treeOf(folder), onDisk()]
        const result = await outcomeOf(() => checkpoints[direction]({ turnId, paths }))
        if (!result.ok) return expect(result.failure.key).toMatch(/errors\.(gone|nothingTo)/)
        const { files, skipped } = result.value
        expect(skipped.filter(({ reason }) => reason === 'failed' || reason === 'not-kept')).toEqual([])
        if (files.length > 0) expect(treeOf(folder)).not.toEqual(before)
        seen.merged += files.filter(({ merged }) => merged).length
        seen.conflict += skipped.filter(({ reason }) => reason === 'conflict').length
        // Text that was typed after the turn is never touched.
        const later = visible.filter((text) => typed.indexOf(text) >= typedBy.get(turnId)!)
        expect(onDisk()).toEqual(expect.arrayContaining(later))
      }
      const typedBy = new Map<string, number>()

      for (const next of actions) {
        if (next.does === 'type') await type(next.path, next.line)
        else if (next.does === 'turn') {
          const turnId = `turn ${count++}`
          const before = treeOf(folder)
          for (const call of next.calls) {
            if (call.does === 'type') await type(call.path, call.line)
            else await act(() => tried(run(call)), { turnId, folder })
          }
          turns.push(turnId)
          typedBy.set(turnId, typed.length)
          if (next.calls.some(({ does }) => does === 'type')) continue
          const after = treeOf(folder)
          await toggle('undo', turnId)
          expect(treeOf(folder)).toEqual(before)
          await toggle('redo', turnId)
          expect(treeOf(folder)).toEqual(after)
          seen.exact++
        } else if (turns.length > 0) {
          await toggle(next.does, turns.at(-1 - (next.back % turns.length))!, next.only ? [at(next.only)] : undefined)
        }
      }

      // Every line that a command destroyed comes back by Undo, or where that conflicts, as a copy.
      const found = new Set(onDisk())
      for (const turn of (await checkpoints.turns({ chatId: 'test' }))
        .filter(({ id }) => turns.includes(id))
        .reverse()) {
        for (const direction of ['redo', 'undo'] as const) {
          await toggle(direction, turn.id)
          for (const { path } of turn.files) await tried(() => checkpoints.saveCopies({ turnId: turn.id, path }))
          for (const text of onDisk()) found.add(text)
        }
      }
      expect(typed.filter((text) => !found.has(text))).toEqual([])
      await checkpoints.clear()
    })
    await fc.assert(property, { seed: 15, numRuns: Number(process.env.PROPERTY_RUNS ?? 25) })
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(5)
  },
)
