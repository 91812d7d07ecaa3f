import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { treeOf, undoBench } from '../../../testing/undo-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\n'
const REPOSITORY = 'git init -q -b main; git add -A; git commit -qm first'

describe.skipIf(process.platform === 'win32')('undo and redo', () => {
  test.each([
    'rm -rf ./* .[!.]*',
    'git reset -q --hard && git clean -qffdx',
    'rm -rf .git nested/.git',
    'head -c 9 /dev/zero > video.mp4; : > .env',
    'chmod -R a-w docs; chmod 644 run.sh; ln -sfn run.sh link',
    'rm -r docs; ln -s nested docs; rm run.sh; mkdir -p run.sh/deep; echo x > run.sh/deep/f; rm link; mkdir link',
    'mv docs 文档; mkdir -p made/empty; rmdir empty; chmod 555 made',
  ])('are byte-exact after: %s', async (command) => {
    const files = { '.gitignore': '.env\n*.mp4\n', '.env': 'KEY=1', 'docs/a.txt': '\uFEFF甲\r\n', 'nested/b': 'b' }
    const { sh, act, tree, checkpoints } = await undoBench({ ...files, 'video.mp4': randomBytes(1_200_000) })
    await sh(`echo true > run.sh; chmod 750 run.sh; ln -s docs/a.txt link; mkdir empty; ${REPOSITORY}`)
    await sh(`cd nested; ${REPOSITORY}; cd ..; echo unsaved >> docs/a.txt; echo new > draft`)
    if (process.platform === 'linux') await sh(`echo x > $'docs/caf\\xe9'; ln -s $'docs/caf\\xe9' odd`)
    const withoutIndex = (files: Record<string, string>) => ({ ...files, '.git/index': undefined })
    const before = tree()
    const turn = await act(command)
    const after = tree()
    expect(after).not.toEqual(before)
    for (let round = 0; round < 2; round++) {
      expect((await checkpoints.undo(turn)).skipped).toEqual([])
      expect(withoutIndex(tree())).toEqual(withoutIndex(before))
      expect((await checkpoints.redo(turn)).skipped).toEqual([])
      expect(withoutIndex(tree())).toEqual(withoutIndex(after))
    }
    await sh('chmod -R u+w .')
  })

  test('merge around what the user changed between calls and afterwards', async () => {
    const { sh, act, read, checkpoints } = await undoBench({ a: LINES })
    const turn = await act('sed -i.bak s/one/ONE/ a; rm a.bak')
    await sh('sed -i.bak s/three/mine/ a; echo mine > b')
    await act('echo seven >> a', turn)
    await sh('sed -i.bak s/five/also/ a; chmod 600 a')
    expect(await checkpoints.undo(turn)).toEqual({ files: [{ name: 'a', merged: true }], skipped: [] })
    expect([read('a'), read('b')]).toEqual(['one\ntwo\nmine\nfour\nalso\nsix\n', 'mine\n'])
    await checkpoints.redo(turn)
    expect(read('a')).toBe('ONE\ntwo\nmine\nfour\nalso\nsix\nseven\n')
  })

  test('merge text in an older encoding without changing that', async () => {
    const gbk = (first: string, last: string) => Buffer.from(`${first}\r\n\xd6\xd0\xce\xc4\r\n${last}\r\n`, 'latin1')
    const { act, cwd, checkpoints } = await undoBench({ a: gbk('old', 'end') })
    const turn = await act(() => writeFiles(cwd, { a: gbk('agent', 'end') }))
    writeFiles(cwd, { a: gbk('agent', 'user') })
    await checkpoints.undo(turn)
    expect(readFileSync(join(cwd, 'a'))).toEqual(gbk('old', 'user'))
  })

  test('leave a conflict alone, show it, and can put the other version beside it', async () => {
    const { sh, act, read, cwd, checkpoints } = await undoBench({ 'a.txt': 'old\n', b: 'b\n', gone: 'old' })
    const turn = await act('echo agent > a.txt; echo agent > b; rm gone; mkdir made; echo agent > made/new')
    await sh('echo user > a.txt; echo user > gone; echo user >> made/new')
    const { files, skipped } = await checkpoints.undo(turn)
    expect(files).toEqual([{ name: 'b', merged: false }])
    expect(skipped.map(({ name, reason }) => `${reason} ${name}`)).toEqual([
      'conflict a.txt',
      'conflict gone',
      'conflict made/new',
    ])
    expect(['a.txt', 'gone', 'made/new'].map(read)).toEqual(['user\n', 'user\n', 'agent\nuser\n'])
    const file = { ...turn, path: join(cwd, 'a.txt') }
    expect((await checkpoints.diff(file)).since).toContain('-agent\n+user')
    await checkpoints.saveCopies(file)
    expect(await checkpoints.saveCopies(file)).toEqual([join(cwd, 'a.restored-2.txt')])
    expect(read('a.restored.txt')).toBe('old\n')
  })

  test('take some files, with the folders that they need', async () => {
    const { act, tree, cwd, checkpoints } = await undoBench({ 'd/e/a': 'a', 'd/e/b': 'b' })
    const turn = await act('rm -r d')
    await checkpoints.undo({ ...turn, paths: [join(cwd, 'd/e/a')] })
    expect(Object.keys(tree())).toEqual(['d', 'd/e', 'd/e/a'])
    await checkpoints.undo(turn)
    await checkpoints.redo({ ...turn, paths: [join(cwd, 'd/e/a')] })
    expect(Object.keys(tree())).toEqual(['d', 'd/e', 'd/e/b'])
    await checkpoints.redo(turn)
    expect(tree()).toEqual({})
  })

  test('never write through a folder that has become a link', async () => {
    const { sh, act, root, checkpoints } = await undoBench({ 'd/a': 'a' })
    const turn = await act('rm d/a')
    await sh('rmdir d; mkdir ../elsewhere; ln -s ../elsewhere d')
    expect((await checkpoints.undo(turn)).skipped).toMatchObject([{ name: 'd/a', reason: 'conflict' }])
    expect(readdirSync(join(root, 'elsewhere'))).toEqual([])
  })

  test('keep hard links together, and do not write through one that the turn made', async () => {
    const { sh, act, read, cwd, checkpoints } = await undoBench({ a: 'a\n', other: 'other\n', c: 'c\n', d: 'd' })
    await sh('ln a ../outside; ln a twin; ln d d2')
    const turn = await act('echo more >> a; ln -f other c; rm d d2')
    expect((await checkpoints.undo(turn)).skipped).toEqual([])
    expect(['a', 'twin', '../outside', 'c', 'other'].map(read)).toEqual(['a\n', 'a\n', 'a\n', 'c\n', 'other\n'])
    expect(['a', 'd'].map((name) => statSync(join(cwd, name)).nlink)).toEqual([3, 2])
  })

  test('do not claim to have undone anything where the files or the folder are gone', async () => {
    const { sh, act, cwd, chatId, checkpoints } = await undoBench()
    const turn = await act('echo a > a')
    renameSync(cwd, `${cwd}-moved`)
    await expect(checkpoints.undo(turn)).rejects.toThrow('is no longer there')
    renameSync(`${cwd}-moved`, cwd)
    await sh('rm a')
    expect(await checkpoints.undo(turn)).toMatchObject({ files: [], skipped: [{ reason: 'already' }] })
    expect((await checkpoints.turns({ chatId }))[0]?.counts.undone).toBe(0)
    await expect(checkpoints.undo({ turnId: 'of another home' })).rejects.toThrow('no longer in the undo store')
  })

  test('undo a commit although git status has run since, and then the repository itself', async () => {
    const { sh, act, cwd, listed, checkpoints } = await undoBench({ a: 'a\n' })
    const made = await act(REPOSITORY)
    const turn = await act('echo b > b; git add b; git commit -qm second')
    expect(await listed()).toEqual(['added b', 'changed .git'])
    await act('touch -t 200101010101 a; git status')
    expect(await listed()).toEqual(['added b', 'changed .git'])
    expect((await checkpoints.undo(turn)).skipped).toEqual([])
    expect(await sh('git fsck --no-dangling; git status --short; git log --format=%s')).toBe('first')
    await checkpoints.undo(made)
    expect(existsSync(join(cwd, '.git'))).toBe(false)
    await checkpoints.redo(made)
    await checkpoints.redo(turn)
    expect(await sh('git fsck --no-dangling; git status --short; git log --format=%s')).toBe('second\nfirst')
  })

  test.each(['echo c > c; git add c; git commit -qm mine', 'git branch mine'])(
    'leave all of a repository alone after the user’s: %s',
    async (command) => {
      const { sh, act, cwd, checkpoints } = await undoBench({ a: 'a\n' })
      const turn = await act(REPOSITORY)
      await sh(command)
      const before = treeOf(join(cwd, '.git'))
      expect((await checkpoints.undo(turn)).skipped).toMatchObject([{ name: '.git', reason: 'conflict' }])
      expect(treeOf(join(cwd, '.git'))).toEqual(before)
    },
  )
})
