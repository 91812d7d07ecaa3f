import { once } from 'node:events'
import { chmodSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

test('a command sees no file that read_file would ask about, and is told how to ask', async () => {
  const { bash, run, root, cwd, userHome, answer, questions, context } = await toolBench()
  const files = ['Documents/税 2026.txt', '.thunderbird/a', '.config/BraveSoftware/a', '.m2/settings.xml', '.cargo/x']
  writeFiles(userHome, Object.fromEntries(files.map((name) => [name, 'MARK'])))
  writeFiles(root, { 'other/.env': 'MARK' })
  symlinkSync(join(root, 'other/.env'), join(cwd, 'link'))
  expect((await bash(`grep -rsh MARK ${root}; cat link`)).text).not.toContain('MARK')
  expect((await bash('cat link')).text).toContain(`read: ["${root}/other/.env"]`)
  expect((await bash('cat missing; echo a/b /api/users')).text).not.toContain('sandbox')

  const tax = join(userHome, files[0]!)
  const command = 'cat "$HOME/Documents/税 2026.txt" 2>/dev/null | head'
  expect((await bash(command)).text).toContain(JSON.stringify(tax))
  context.allowed = ['shell']
  expect((await run('bash', { command, read: [tax] })).text).toContain('did not allow')
  await run('read_file', { path: tax })
  expect(questions[1]).toEqual(questions[0])

  answer('once')
  expect((await run('bash', { command, read: [tax] })).text).toBe('MARK')
  expect((await bash(command)).text).not.toContain('MARK')
  answer('always')
  await run('read_file', { path: tax })
  symlinkSync('Documents', join(userHome, 'papers'))
  expect((await bash('cat ~/papers/*')).text).toBe('MARK')
  expect((await bash(`${command}; rm "${tax}"`)).text).toMatch(/^MARK.*Read-only file system.*unsandboxed: true/s)
})

test('a rule for ~ opens neither credentials nor Prentice, and leaves a folder below it writable', async () => {
  const { run, bash, userHome, home, answer } = await toolBench()
  writeFiles(userHome, { 'notes.txt': 'notes', '.ssh/id': 'MARK', 'site/a': '' })
  writeFiles(home, { 'note.txt': 'MARK' })
  const inSite = { cwd: join(userHome, 'site') }
  answer('chat')
  await run('search_files', { path: '~', glob: '*' }, inSite)
  const { text } = await bash('cat ../notes.txt; touch b && echo; grep -rsh MARK ..; mv a ../.ssh/; ls', inSite)
  expect(text).toMatch(/^notes\nmv: .*\na\nb\n/)
  expect(text).not.toContain('MARK')
})

test('toolchains run from the home folder, through links, while the keys beside them stay hidden', async () => {
  const { bash, core, root, userHome } = await toolBench()
  const programs = {
    'user/.nvm/versions/node/v24/lib/node_modules/a/cli': 'cat ~/.nvm/alias/default',
    'user/.local/share/uv/tools/b/bin/b': 'echo uv',
    'user/apps/e/bin/e': 'echo linked',
    'disk/pyenv/shims/c': 'cat ~/.pyenv/version',
    'user/code/app/bin/d': 'cat "$(dirname "$0")/../lib/data"',
  }
  for (const [path, script] of Object.entries(programs)) {
    writeFiles(root, { [path]: `#!/bin/sh\n${script}` })
    chmodSync(join(root, path), 0o755)
  }
  writeFiles(root, { 'disk/pyenv/version': 'pyenv\n' })
  writeFiles(userHome, { '.nvm/alias/default': 'nvm\n', 'code/app/lib/data': 'own', 'code/app/.env': 'MARK' })
  writeFiles(userHome, {
    '.local/share/uv/credentials/a': 'MARK',
    '.config/pip/pip.conf': 'index-url = https://u:MARK@a',
  })
  writeFiles(userHome, { '.cargo/config.toml': '[net]\noffline = true' })
  const folders = ['.nvm/versions/node/v24/bin', '.local/bin', '.pyenv/shims', 'code/app/bin'].map((name) =>
    join(userHome, name),
  )
  symlinkSync(join(root, 'disk/pyenv'), join(userHome, '.pyenv'))
  for (const folder of folders) mkdirSync(folder, { recursive: true })
  symlinkSync('../lib/node_modules/a/cli', join(folders[0]!, 'a'))
  symlinkSync(join(userHome, '.local/share/uv/tools/b/bin/b'), join(folders[1]!, 'b'))
  symlinkSync(join(userHome, 'apps/e/bin/e'), join(folders[1]!, 'e'))
  core.env.PATH = [...folders, core.env.PATH].join(':')

  expect((await bash('a; b; e; c; d')).text).toBe('nvm\nuv\nlinked\npyenv\nown')
  expect((await bash('cat "$CARGO_HOME/config.toml"')).text).toContain('offline')
  expect((await bash('grep -Rsh MARK ~')).text).not.toContain('MARK')
})

test("a command can use a Unix socket of its own, and no other program's", async () => {
  const { bash, cwd, userHome } = await toolBench()
  let connections = 0
  for (const folder of [cwd, userHome]) {
    const server = createServer((socket) => socket.end(String(++connections))).listen(join(folder, 'other.sock'))
    await once(server, 'listening')
    onTestFinished(() => void server.close())
  }
  writeFiles(cwd, {
    'own.mjs': `import { connect, createServer } from 'node:net'
      const path = process.env.TMPDIR + '/own.sock'
      const server = createServer((socket) => socket.end('own')).listen(path, () => {
        connect(path).on('end', () => server.close()).pipe(process.stdout)
      })`,
  })
  expect((await bash('node --no-warnings own.mjs')).text).toBe('own')
  for (const folder of [cwd, userHome]) {
    const { text } = await bash('socat - UNIX:other.sock; socat - UNIX:$HOME/other.sock', { cwd: folder })
    expect(text).toContain("hides other programs' sockets")
  }
  expect(connections).toBe(0)
})

test('each working folder has a package cache of its own, which goes when it is long unused', async () => {
  const { bash, root, home } = await toolBench()
  const old = join(home, 'cache/packages/old')
  writeFiles(old, { 'go-mod/a': '' })
  chmodSync(join(old, 'go-mod'), 0o555)
  utimesSync(old, 0, 0)
  mkdirSync(join(root, 'other'))
  const planted = ['$CARGO_HOME/config.toml', '$GRADLE_USER_HOME/init.gradle'].join(' ')
  await bash(`mkdir -p $CARGO_HOME $GRADLE_USER_HOME; echo MARK | tee ${planted}`)
  expect((await bash(`cat ${planted}`, { cwd: join(root, 'other') })).text).not.toContain('MARK')
  expect((await bash(`cat ${planted}`, { chatId: 'later' })).text).toBe('MARK\nMARK')
  await expect.poll(() => readdirSync(join(home, 'cache/packages'))).not.toContain('old')
})
