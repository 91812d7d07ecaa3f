import { existsSync, linkSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { call, select } from '../../testing/model-server.ts'
import { undoBench } from '../../testing/undo-bench.ts'
import { writeFiles } from '../../testing/world.ts'

const bash = (command: string) => call('bash', { command })
const write = (path: string, content: string) => call('write_file', { path, content })
const ALL: ('files' | 'shell')[] = ['files', 'shell']

describe.skipIf(process.platform === 'win32')('in a chat', () => {
  test('a turn that only reads makes no store', async () => {
    const { model, say, home } = await undoBench({ a: 'a' })
    model.queue(select('files'), select('shell'), call('read_file', { path: 'a' }))
    await say('Read it', ALL)
    expect(existsSync(join(home, 'checkpoints'))).toBe(false)
  })

  test('/undo walks back through the turns, /redo forward, and the model hears of each once', async () => {
    const { model, say, read, root, tree, sent, listed } = await undoBench({ a: 'first' })
    const before = tree()
    model.queue(select('files'), select('shell'), bash('echo second > a'), write('../far/away/b', 'b'))
    await say('One', ALL)
    expect(await listed()).toEqual([`added ${root}/far/away/b`, 'changed a'])
    model.queue(bash('rm a; mkdir "my docs"; touch "my docs/c" d'))
    await say('Two', ALL)
    await say('Only talk')

    expect((await say('/undo "my docs"')).text).toBe('Undid the changes to 1 file.\n  my docs/c')
    expect((await say('/undo')).text).toContain('2 files')
    expect(read('a')).toBe('second\n')
    await say('/undo')
    expect([tree(), existsSync(join(root, 'far'))]).toEqual([before, false])
    expect((await say('/undo')).ending).toMatchObject({ failure: { text: 'There is nothing to undo.' } })
    await say('Three')
    await say('Four')
    expect(sent().match(/The user undid/g)).toHaveLength(2)
    expect(sent()).toContain(String.raw`to \"a\", \"d\", \"my docs/c\"`)

    await say('/redo')
    expect(read('a')).toBe('second\n')
    await say('Five')
    expect(sent().match(/The user brought back/g)).toHaveLength(1)
  })

  test('a commit from a subfolder is undone in the repository above it', async () => {
    const { model, say, sh, chats, chatId, cwd } = await undoBench({ 'sub/a': 'a' })
    await sh(
      'git init -q; git config user.name A; git config user.email a@example.com; git add .; git commit -qm first',
    )
    await chats.update({ chatId, cwd: join(cwd, 'sub') })
    model.queue(select('shell'), bash('echo b > a; git commit -qam second'))
    await say('Commit', ALL)
    expect(await sh('git log --format=%s')).toBe('second\nfirst')
    await say('/undo')
    expect(await sh('git log --format=%s; git status --short')).toBe('first')
  })

  test('what a code skill and an MCP server change is undone too', async () => {
    const { api, model, say, chats, chatId, cwd, tree, listed } = await undoBench({
      'skills/shredder/SKILL.md': '---\nname: shredder\ndescription: Shreds.\n---\nCall shred.\n',
      'skills/shredder/index.ts': `import { rmSync } from 'node:fs'\nexport default [{ name: 'shred', execute: () => rmSync('a') }]`,
      a: 'a',
      b: 'b',
    })
    await api.skills.trust({ skill: 'shredder', hash: (await api.skills.reviewCode({ skill: 'shredder' })).hash })
    const server = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'))
    const config = JSON.stringify({ mcpServers: { disk: { command: process.execPath, args: [server, cwd] } } })
    const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config })
    const { id, hash } = await api.agents.proposal({ id: proposalId })
    await api.agents.apply({ id, hash, confirmHighRisk: true })
    const before = tree()
    model.queue(
      select('shredder'),
      call('shred'),
      select('disk'),
      call('disk__write_file', { path: join(cwd, 'b'), content: '' }),
    )
    await chats.run({ chatId, text: 'Go', allow: ['mcp'] })
    expect(await listed()).toEqual(['changed b', 'deleted a'])
    await say('/undo')
    expect(tree()).toEqual(before)
  })

  test('what the user saves while a question is open is not the turn’s', async () => {
    const { model, chats, chatId, next, turn, cwd, listed } = await undoBench()
    model.queue(select('shell'), bash('touch agent'))
    void next('chats.turn', (event) => event.turn.question).then(({ turn: { question } }) => {
      writeFiles(cwd, { user: 'typed' })
      return chats.answer({ chatId, questionId: question.id, answer: { choice: 'once' } })
    })
    await turn(() => chats.send({ chatId, text: 'Go' }))
    expect(await listed()).toEqual(['added agent'])
  })

  test('where Undo cannot cover a trusted folder, commands are asked about, and edits are still undone', async () => {
    const { model, api, chatId, next, say, userHome, world } = await undoBench()
    await api.chats.update({ chatId, cwd: userHome })
    await api.tools.setFolderTrust({ agentId: 'default', folder: userHome, trusted: true })
    model.queue(bash('touch a'), write('b', 'b'))
    const refused = next('chats.refused')
    await say('Go')
    const { question } = await refused
    expect(question.notes[0].text).toContain('Undo cannot cover commands')
    expect(question.choices).not.toContain('trust-folder')
    expect((await say('/undo')).text).toContain('  b')
    expect(['a', 'b'].filter((name) => existsSync(join(userHome, name)))).toEqual([])

    model.queue(bash('touch a'))
    const { stderr } = await world.cli(['run', '--session', chatId, '--allow', 'shell', 'Go'])
    expect(stderr).toContain('Undo cannot cover commands')
    expect(existsSync(join(userHome, 'a'))).toBe(true)
  })

  test('write_file replaces only what the chat has read to the end, and no edit splits a hard link', async () => {
    const { model, say, cwd, read } = await undoBench({ journal: 'one\ntwo\nthree\n', empty: '' })
    linkSync(join(cwd, 'journal'), join(cwd, 'twin'))
    const replace = write('journal', 'new\n')
    model.queue(
      select('files'),
      write('empty', 'filled'),
      replace,
      call('edit_file', { path: 'journal', old_text: 'one', new_text: 'ONE' }),
      replace,
      call('read_file', { path: 'journal', limit: 2 }),
      replace,
      call('read_file', { path: 'journal', offset: 3 }),
      replace,
    )
    const { messages } = await say('Go', ALL)
    const results = messages.filter((one) => one.role === 'tool' && one.toolName === 'write_file')
    expect(results.map(({ content }) => content.split(' before ')[0])).toEqual([
      'Changed empty (+1 -0 lines).',
      'journal already exists. Read it',
      'journal already exists. Read it',
      'journal already exists. Read the rest of it, from offset 3,',
      'Changed journal (+1 -3 lines).',
    ])
    expect(read('twin')).toBe('new\n')
    await say('/undo')
    expect(read('twin')).toBe('one\ntwo\nthree\n')
  })

  test('the CLI lists a turn’s files, and fails where /undo changes none', async () => {
    const { model, world, cwd, chatId } = await undoBench({ 'a.txt': 'old\n' })
    const run = (text: string) => world.cli(['run', '--session', chatId, '--allow', 'shell', '--allow', 'files', text])
    model.queue(select('shell'), bash('echo new > a.txt'))
    expect((await run('Go')).stderr).toMatch(
      /1 file changed: 1 edited\n  M a.txt\nAnything that you saved.*\nTo put them back/,
    )
    expect((await world.cli(['sessions', 'changes', chatId, '--diff'])).stdout).toMatch(/^Turn 1 .*-old\n\+new\n/s)
    writeFiles(cwd, { 'a.txt': 'mine\n' })
    expect(await run('/undo')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('/undo 1 --copy') })
    await run('/undo 1 --copy')
    expect(readFileSync(join(cwd, 'a.restored.txt'), 'utf8')).toBe('old\n')
  })
})
