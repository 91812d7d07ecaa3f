import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { gitFoldersOutside } from '../../git/repository-layout.ts'

async function inRepository() {
  const bench = await toolBench()
  const { cwd, userHome, world } = bench
  const git = (line: string, folder = cwd) => world.git(line.split(' '), folder)
  writeFiles(userHome, {
    '.gitconfig': '[user]\r\n\tname = 安 # me\r\n[include]\r\n\tpath = "work/git config"\r\n[github] token = MARK',
    'work/git config': '[user]\nemail = ann@example.com\n[url "https://MARK@example.com/"]\ninsteadOf = ex:',
  })
  writeFiles(cwd, { 'top.txt': '1', 'sub/a.txt': '1', '.mcp.json': '1' })
  for (const line of ['init -q -b main', 'add -A', 'commit -qm One']) await git(line)
  return { ...bench, git, read: (name: string) => readFileSync(join(cwd, name), 'utf8') }
}

test('git commits from a subfolder and a linked worktree, as the user, without their tokens', async () => {
  const { bash, run, git, read, root, cwd, userHome, questions } = await inRepository()
  await git('worktree add -q ../linked')
  for (const folder of [join(cwd, 'sub'), join(root, 'linked'), join(root, 'linked/sub')]) {
    const commit = 'echo x >> new.txt && git add new.txt && git commit -qm Two && git status -s'
    expect((await bash(`${commit} && git log -1 --format=%an%ae`, { cwd: folder })).text).toBe('安ann@example.com')
    const hooks = '"$(git rev-parse --git-common-dir)/hooks/pre-commit"'
    const { text } = await bash(`git config -l; touch ${hooks} ${cwd}/planted; git config core.pager x`, {
      cwd: folder,
    })
    expect(text).toMatch(/^(?!.*MARK).*that setting was not saved/s)
    expect(gitFoldersOutside(folder, userHome)).toEqual([join(cwd, '.git')])
  }
  expect(['planted', '.git/hooks/pre-commit'].filter((name) => existsSync(join(cwd, name)))).toEqual([])
  expect(read('.git/config')).not.toContain('pager')
  expect((await run('read_file', { path: '../top.txt' }, { cwd: join(cwd, 'sub') })).text).toBe('1')
  expect(questions).toEqual([])
})

test('neither a .git file that a command wrote nor a repository at ~ opens anything', async () => {
  const { bash, git, root, cwd, userHome } = await inRepository()
  await git('worktree add -q ../linked')
  await git('init -q', userHome)
  writeFiles(root, { 'a/.git': `gitdir: ${cwd}/.git`, 'b/.git': `gitdir: ${cwd}/.git/worktrees/linked` })
  for (const folder of [join(root, 'a'), join(root, 'b'), join(userHome, 'work')]) {
    expect(gitFoldersOutside(folder, userHome)).toEqual([])
    expect((await bash('git status', { cwd: folder })).text).toContain('not a git repository')
  }
})

test('a worktree is removed whole inside the working folder, and not at all outside it', async () => {
  const { bash, git, root, cwd } = await inRepository()
  for (const path of ['../outside', 'inside']) await git(`worktree add -q ${path}`)
  const changed = await bash(
    'echo x > inside/.mcp.json; echo x > inside/.git; echo x > .git/worktrees/inside/commondir',
  )
  expect([changed.isError, changed.text.match(/was put back/g)?.length]).toEqual([true, 3])
  expect(await bash('rm inside/.*.rejected; git worktree remove inside')).toMatchObject({ isError: false })
  expect(['inside', '.git/worktrees/inside'].filter((name) => existsSync(join(cwd, name)))).toEqual([])

  const refused = await bash('git worktree prune; git worktree remove --force ../outside')
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('unsandboxed: true') })
  expect(await git('status -sb', join(root, 'outside'))).toBe('## outside')
})

test("deleting or renaming a branch takes its settings along, and leaves other branches'", async () => {
  const { bash, git } = await inRepository()
  for (const name of ['done', 'old', 'ahead']) await git(`branch --track ${name} main`)
  for (const line of ['checkout -q ahead', 'commit -qm Two --allow-empty', 'checkout -q main']) await git(line)
  await bash('git branch -d done ahead; git branch -m old new')
  expect(await git('config --name-only --get-regexp branch.*merge')).toBe('branch.new.merge\nbranch.ahead.merge')
  expect(await git('branch --format=%(refname:short)')).toBe('ahead\nmain\nnew')
})

test.each([
  ['.', '.mcp.json'],
  ['sub', '.mcp.json, top.txt'],
])('from %s, a checkout that cannot update %s fails and says so', async (folder, stale) => {
  const { bash, git, cwd } = await inRepository()
  await git('checkout -qb next')
  writeFiles(cwd, { 'top.txt': '2', '.mcp.json': '2' })
  for (const line of ['commit -qam Two', 'checkout -q main']) await git(line)
  const command = 'git checkout next >/dev/null 2>&1 && touch built; git log -1 >/dev/null && touch logged'
  const result = await bash(command, { cwd: join(cwd, folder) })
  expect(['built', 'logged'].filter((name) => existsSync(join(cwd, folder, name)))).toEqual(['logged'])
  expect(result).toMatchObject({ isError: true, text: expect.stringContaining(`updating ${stale}:`) })
})

test('hooks under core.hooksPath, and included config, are guarded from commands and file tools', async () => {
  const { bash, run, git, read, cwd, questions } = await inRepository()
  writeFiles(cwd, { '.husky/_/h': 'kept', '.husky/pre-commit': 'kept', 'shared.config': '' })
  await git('config core.hooksPath .husky/_')
  await git('config include.path ../shared.config')
  await bash('echo x | tee .husky/_/h .husky/pre-commit .husky/pre-push shared.config; mv .husky moved')
  await run('write_file', { path: '.husky/pre-push', content: 'x' }, { allowed: ['files'] })
  expect(['.husky/_/h', '.husky/pre-commit', 'shared.config'].map(read)).toEqual(['kept', 'kept', ''])
  expect(existsSync(join(cwd, '.husky/pre-push'))).toBe(false)
  expect(questions.map(({ choices }) => choices)).toEqual([['once', 'no']])

  await git('config core.hooksPath hooks')
  const { text } = await bash('mkdir -p hooks; echo x > hooks/pre-commit; git add -A && git ls-files hooks; echo $?')
  expect(text).toMatch(/Read-only file system\n0\n/)
  expect(existsSync(join(cwd, 'hooks'))).toBe(false)
})
