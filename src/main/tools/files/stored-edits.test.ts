import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

async function withStoredEdits() {
  const bench = await toolBench()
  let count = 0
  /** As version 0.1 stored it. */
  function stored(path: string, before: string | null, after: string) {
    const row = [`edit ${++count}`, path, Date.now(), before === null ? null : gzipSync(before), gzipSync(after)]
    bench.core.db.prepare("INSERT INTO file_edits VALUES (?, 'chat', ?, ?, 0, ?, ?)").run(...row)
    return { editId: `edit ${count}` }
  }
  return { ...bench, stored, tools: bench.api.tools }
}

test('an edit that version 0.1 stored is undone, keeping later changes elsewhere in the file', async () => {
  const { cwd, stored, tools } = await withStoredEdits()
  writeFiles(cwd, { a: 'one\n2\n3\nmine\n' })
  const first = stored(join(cwd, 'a'), '1\n2\n3\n4\n', 'one\n2\n3\n4\n')
  const second = stored(join(cwd, 'a'), 'one\n2\n3\n4\n', 'one\n2\n3\nfour\n')
  await Promise.all([tools.undoEdit(first), tools.undoEdit(first)])
  await expect(tools.undoEdit(second)).rejects.toThrow('nothing was undone')
  expect(readFileSync(join(cwd, 'a'), 'utf8')).toBe('1\n2\n3\nmine\n')
  expect([await tools.editState(first), await tools.editState(second)]).toEqual(['undone', 'applied'])
})

test('in a home restored at another path, it finds its scratch file or says that nothing was undone', async () => {
  const { root, scratchDir, stored, tools } = await withStoredEdits()
  writeFiles(scratchDir, { 'out/report.md': 'report' })
  await tools.undoEdit(stored('C:\\Users\\me\\.prentice\\workspaces\\chat\\out\\report.md', null, 'report'))
  expect(existsSync(join(scratchDir, 'out/report.md'))).toBe(false)

  const elsewhere = stored(join(root, 'old-project/notes.md'), null, 'notes')
  await expect(tools.undoEdit(elsewhere)).rejects.toThrow('Nothing was undone')
  expect(await tools.editState(elsewhere)).toBe('applied')
})
