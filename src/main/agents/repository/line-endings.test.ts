import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { skillText, testGate } from '../../../testing/gate.ts'
import { writeFiles } from '../../../testing/world.ts'

test('a clone whose line endings git converts is used, edited and changed like any other', async () => {
  const { agents, api, agentDir, approve, change, git, home } = await testGate()
  await change({ path: 'skills/a/SKILL.md', content: skillText('a') }, { path: 'memory/dos.md', content: '- One\r\n' })
  const agentId = 'work'
  const dir = join(home, 'agents', agentId)
  await git(['config', '--global', 'core.autocrlf', 'true'])
  await git(['clone', agentDir, dir])
  expect(readFileSync(join(dir, 'persona.md'), 'utf8')).toContain('\r\n')
  expect(await agents.pending({ agentId })).toEqual([])
  // Git's index only spares reading the files.
  rmSync(join(dir, '.git/index'))
  expect(await agents.pending({ agentId })).toEqual([])
  expect(await api.skills.list({ agentId })).toContainEqual(expect.objectContaining({ name: 'a', status: 'ready' }))

  await approve(
    await agents.propose({ agentId, changes: [{ path: 'persona.md', old_text: 'brief', new_text: 'warm' }] }),
  )
  expect(readFileSync(join(dir, 'persona.md'), 'utf8')).toContain('warm')
  for (const path of ['principles.md', 'memory/dos.md', 'skills/a/SKILL.md'])
    appendFileSync(join(dir, path), '- More\r\n')
  const edits = await agents.pending({ agentId })
  expect(edits.map(({ diff_metadata: size }) => [size.lines_added, size.lines_removed])).toEqual(Array(3).fill([1, 0]))
  await approve(edits[0]!)
  await approve(await agents.proposal(edits[1]!))
  await agents.reject(await agents.proposal(edits[2]!))
  expect((await agents.file({ agentId, path: 'principles.md' })).text).toMatch(/^[^\r]*- More\n$/)
  expect(await agents.pending({ agentId })).toEqual([])
  expect(await git(['status', '--porcelain'], dir)).toBe('')
})

test('where git converts nothing, new line endings are an edit', async () => {
  const { agents, agentDir, onDisk } = await testGate()
  writeFiles(agentDir, { 'persona.md': onDisk('persona.md').replaceAll('\n', '\r\n') })
  expect(await agents.pending({})).toHaveLength(1)
})
