import { statSync, truncateSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { testGate } from '../../../testing/gate.ts'
import { openCore } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

const notes = (content: string, path = 'memory/notes.md') => ({ path, content })

describe('history', () => {
  test('is paged, filtered by path, and any two versions compare', async () => {
    const { agents, change, first } = await testGate()
    const a = await change(notes('a\n'))
    const b = await change({ path: 'logo.png', content: Buffer.from([0, 1, 2]) })
    const c = await change(notes('a\nc\n'))
    const commits = async (page: object) => (await agents.history(page)).versions.map(({ commit }) => commit)
    expect(await agents.history({ limit: 2 })).toMatchObject({ total: 4, hasMore: true })
    expect(await commits({ before: b.commit })).toEqual([a.commit, first.commit])
    expect(await commits({ path: 'memory/notes.md' })).toEqual([c.commit, a.commit])
    expect(await agents.compare({ from: a.commit, to: c.commit! })).toMatchObject([
      { path: 'logo.png', binary: true },
      { path: 'memory/notes.md', linesAdded: 1 },
    ])
    expect(await agents.compare({ to: first.commit })).toHaveLength(4)
    expect(await agents.compareFile({ to: c.commit!.slice(0, 8), path: 'memory/notes.md' })).toMatchObject({
      before: 'a\n',
    })
  })

  test('a rollback lists what it undoes, restores modes, and can itself be undone', async () => {
    const { agents, approve, change, agentDir, onDisk, expectClean } = await testGate()
    const kept = await change({ path: 'run', content: 'one', executable: true })
    await change({ path: 'run', delete: true }, notes('x', 'run/inner'))
    const rollback = await agents.rollback({ commit: kept.commit! })
    const late = await change(notes('late'))
    await expect(approve(rollback)).rejects.toThrow('no longer what was shown')
    const shown = await agents.proposal(rollback)
    expect(shown.undoes).toMatchObject({ total: 2, versions: [{ commit: late.commit }, {}] })
    const { commit } = await approve(shown)
    expect(statSync(join(agentDir, 'run')).mode & 0o100).toBe(0o100)
    expect((await agents.proposal(late)).undone).toBe(true)
    await expectClean()
    await approve(await agents.undo({ commit: commit! }))
    expect(onDisk('run/inner')).toBe('x')
    expect((await agents.proposal(late)).undone).toBe(false)
    await expectClean()
  })

  test('an undo from the middle keeps the lines added right after it', async () => {
    const { agents, approve, change, onDisk, first } = await testGate()
    await change(notes('a\n'))
    const middle = await change(notes('a\nb\n'))
    await change(notes('a\nb\nc\n'))
    await approve(await agents.undo({ commit: middle.commit! }))
    expect(onDisk('memory/notes.md')).toBe('a\nc\n')
    expect((await agents.proposal(middle)).undone).toBe(true)
    await expect(agents.undo({ commit: first.commit })).rejects.toThrow('first version')
  })

  test('undoing the change that made a file keeps the lines added to it since', async () => {
    const { agents, approve, change, onDisk } = await testGate()
    const made = await change(notes('a\n'))
    await change(notes('a\nb\n'))
    await approve(await agents.undo({ commit: made.commit! }))
    expect(onDisk('memory/notes.md')).toBe('b\n')
  })
})

describe('a proposal whose file has changed', () => {
  test('is merged, and shown again only if its diff differs', async () => {
    const { agents, approve, change, propose, onDisk } = await testGate()
    await change(notes('1\n2\n3\n4\n5\n6\n7\n8\n'))
    const edit = (old_text: string, new_text: string) => propose({ path: 'memory/notes.md', old_text, new_text })
    const [top, far, near] = [await edit('1', 'one'), await edit('8\n', '8\ntea\n'), await edit('8\n', '8\ncoffee\n')]
    await approve(top)
    await approve(far)
    await expect(approve(near)).rejects.toThrow('no longer what was shown')
    await approve(await agents.proposal(near))
    expect(onDisk('memory/notes.md')).toBe('one\n2\n3\n4\n5\n6\n7\n8\ntea\ncoffee\n')
  })

  test('shows a real conflict, and overwrites nothing until it is resolved', async () => {
    const { agents, approve, change, propose, onDisk } = await testGate()
    await change(notes('tea\n'))
    const [late, twin] = [await propose(notes('milk\n')), await propose(notes('coffee\n'))]
    await change(notes('coffee\n'))
    expect((await agents.proposal(twin)).status).toBe('obsolete')
    await expect(approve(await agents.proposal(late))).rejects.toThrow('same place')
    const { merged } = await agents.proposalFile({ id: late.id, path: 'memory/notes.md' })
    expect(merged).toBe('<<<<<<< current\ncoffee\n=======\nmilk\n>>>>>>> proposed\n')
    await expect(agents.editProposal({ id: late.id, changes: [notes(merged!)] })).rejects.toThrow('markers')
    await approve(await agents.editProposal({ id: late.id, changes: [notes('latte\n')] }))
    expect(onDisk('memory/notes.md')).toBe('latte\n')
  })
})

describe('git used by hand', () => {
  async function withGit() {
    const app = await testGate()
    const commit = async (file: string, text = file) => {
      writeFiles(app.agentDir, { [file]: text })
      await app.git(['add', '-A'])
      await app.git(['commit', '-m', `Add ${file}`])
      return app.git(['rev-parse', 'HEAD'])
    }
    return { ...app, commit }
  }

  test('the owner’s commits count, on any branch, through merges, gc and resets', async () => {
    const { agents, git, commit, change, current, approve, world, first, expectClean } = await withGit()
    await change(notes('app'))
    await git(['checkout', '-b', 'topic/x', first.commit])
    const side = await commit('memory/side.md')
    expect((await agents.history({})).total).toBe(2)
    await git(['merge', 'main', '-m', 'Merge'])
    await git(['gc', '--prune=now'])
    await git(['update-index', '--index-version', '4'])
    expect((await openCore(world).core.agents.current('default')).memory).toHaveLength(2)
    const rollback = await agents.rollback({ commit: side })
    expect(rollback.undoes!.versions.map(({ summary }) => summary)).toEqual(['Merge', 'Add memory/notes.md'])
    await approve(rollback)
    expect(await git(['rev-parse', 'topic/x'])).toBe((await current()).commit)
    await commit('memory/more.md')
    expect((await current()).memory.map(({ path }) => path)).toEqual(['memory/more.md', 'memory/side.md'])
    await expectClean()
  })

  test('a commit made while an unsandboxed tool runs does not count, in any process', async () => {
    const { core, agents, world, git, commit, current, approve, expectClean } = await withGit()
    const other = openCore(world).core
    const owners = await commit('memory/owner.md')
    await core.agents.whileUnsandboxed(async () => {
      await commit('memory/tool.md')
      expect((await other.agents.current('default')).commit).toBe(owners)
      await git(['checkout', '-b', 'other'])
      await commit('memory/tool.md', 'again')
    })
    expect((await current()).commit).toBe(owners)
    expect(await git(['branch', '--show-current'])).toBe('main')
    const [edit] = await agents.pending({})
    expect(edit).toMatchObject({ kind: 'outside', files: ['memory/tool.md'] })
    const applied = await core.agents.whileUnsandboxed(() => approve(edit!))
    expect((await current()).commit).toBe(applied.commit)
    const later = await commit('memory/later.md')
    expect((await current()).commit).toBe(later)
    await expectClean()
  })

  test('nor does a repository that such a tool puts in the agent’s place', async () => {
    const { core, git, commit, current, agentDir, expectClean } = await withGit()
    await core.agents.whileUnsandboxed(async () => {
      rmSync(join(agentDir, '.git'), { recursive: true })
      await git(['init'])
      await commit('memory/tool.md')
    })
    expect((await current()).memory).toEqual([])
    await expectClean()
  })

  test('nor does one made by a tool whose process died, nor a whole new agent', async () => {
    const { core, agents, world, home, git, commit, first, agentDir } = await withGit()
    await core.agents.whileUnsandboxed(() => git(['clone', agentDir, join(home, 'agents', 'twin')]))
    expect(await agents.list()).toHaveLength(1)
    writeFiles(home, { 'locks/unsandboxed-left-behind': '' })
    await commit('memory/tool.md')
    const restarted = openCore(world).core
    expect((await restarted.agents.current('default')).commit).toBe(first.commit)
    const owners = await commit('memory/owner.md')
    expect((await restarted.agents.current('default')).commit).toBe(owners)
  })

  test('an emptied branch or index loses nothing, and git at work is left alone', async () => {
    const { agentDir, agents, approve, change, propose, git, expectClean } = await withGit()
    await change(notes('one'))
    truncateSync(join(agentDir, '.git/refs/heads/main'))
    await change(notes('two'))
    truncateSync(join(agentDir, '.git/index'))
    await change(notes('three'))
    expect(await git(['rev-list', '--count', 'HEAD'])).toBe('4')
    await expectClean()
    writeFileSync(join(agentDir, '.git/index.lock'), '')
    await expect(approve(await propose(notes('four')))).rejects.toThrow('index.lock')
    expect(await agents.pending({})).toHaveLength(1)
  })

  test('a broken agent.json that was committed is named, and can be rolled back', async () => {
    const { agents, approve, commit, current, first } = await withGit()
    await commit('agent.json', '{')
    await expect(current().then(({ config }) => config)).rejects.toThrow('agent.json is not valid')
    await approve(await agents.rollback({ commit: first.commit }))
    expect((await current()).config.name).toBe('Prentice')
  })
})
