import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { placesOf } from '../permissions/places.ts'
import { guardedIn } from './guarded.ts'
import { policyOf } from './policy.ts'

const NO_NEEDS = { hosts: [], paths: [], secrets: [] }

test('a command writes only in its folder, its scratch folder, a private temporary folder and the package cache', async () => {
  const { bash, api, root, cwd, userHome, scratchDir } = await toolBench()
  expect(await api.tools.sandboxStatus({})).toEqual({ available: true })
  const inside = await bash(
    `mkdir -p "$npm_config_cache" && touch here ${scratchDir}/a "$TMPDIR/a" "$npm_config_cache/a" && echo $TMPDIR`,
  )
  expect(inside.isError).toBe(false)
  symlinkSync(userHome, join(cwd, 'link'))
  const outside = await bash(`touch ${root}/escaped; touch ~/escaped; touch link/escaped`)
  expect(outside.text).toContain('unsandboxed: true')
  expect([root, userHome].filter((folder) => existsSync(join(folder, 'escaped')))).toEqual([])
  expect(readdirSync(cwd).sort()).toEqual(['here', 'link'])

  const other = await bash(`ls "$npm_config_cache"; ls ${inside.text}/a`, { chatId: 'other' })
  expect(other.text).toMatch(/^a\n.*(No such file|not permitted)/)
})

test("with ~ as its folder, a command still cannot see or change Prentice's home, credentials or start-up files", async () => {
  const { bash, core, userHome, home, agentDir } = await toolBench()
  writeFiles(userHome, { 'bin/tool': '' })
  core.env.PATH += `:${userHome}/bin`
  const skill = join(agentDir, 'skills/active')
  writeFiles(userHome, { '.ssh/id': 'MARK-ssh', '.config/gcloud/key': 'MARK-cloud', '.bashrc': 'KEY=MARK-rc' })
  writeFiles(home, { 'note.txt': 'MARK-home', 'workspaces/other/a': 'MARK-other' })
  writeFiles(skill, { 'SKILL.md': 'readable skill' })
  const persona = readFileSync(join(agentDir, 'persona.md'), 'utf8')
  const inHome = { cwd: userHome, activeSkills: [{ name: 'active', folder: skill }] }

  await bash(
    `echo x > ${agentDir}/persona.md; echo x > ${skill}/SKILL.md; echo x > .bashrc; echo x > .zshrc; echo x > bin/git
     mv .config moved; mv .prentice moved-home; echo ok > mine.txt`,
    inHome,
  )
  const { text } = await bash(`grep -rh MARK- . ; cat ${skill}/SKILL.md`, inHome)
  expect(text).not.toContain('MARK-')
  expect(text).toContain('readable skill')
  expect(readFileSync(join(agentDir, 'persona.md'), 'utf8')).toBe(persona)
  expect(readFileSync(join(userHome, '.bashrc'), 'utf8')).toBe('KEY=MARK-rc')
  expect(readdirSync(userHome).sort()).toEqual(['.bashrc', '.config', '.prentice', '.ssh', 'bin', 'mine.txt'])
  expect(readdirSync(join(userHome, 'bin'))).toEqual(['tool'])
})

test.each(['project', 'user'])(
  'from the folder %s, a move into a hidden place fails and keeps the file',
  async (name) => {
    const { bash, root, userHome, home } = await toolBench()
    const cwd = join(root, name)
    writeFiles(userHome, { '.ssh/id': '', '.aws/config': '', '.kube/config': '', '.netrc': '' })
    writeFiles(cwd, { 'server.pem': 'only copy' })
    const places = [
      '~/.ssh/',
      '~/.aws/',
      '~/.kube/',
      '~/.netrc',
      `${home}/`,
      `${home}/workspaces/`,
      '$TMPDIR/../',
      '/dev/',
    ]
    const { text } = await bash(`for to in ${places.join(' ')}; do mv server.pem $to 2>/dev/null; echo $?; done`, {
      cwd,
    })
    expect(text.split('\n', places.length)).toEqual(places.map(() => '1'))
    expect(readFileSync(join(cwd, 'server.pem'), 'utf8')).toBe('only copy')

    const explained = await bash('mv server.pem ~/.ssh/', { cwd })
    expect(explained.text).toMatch(/^(?!.*To read there).*unsandboxed: true/s)

    await bash('cp server.pem /dev/shm/', { cwd })
    expect((await bash('cat /dev/shm/server.pem', { cwd })).text).toBe('only copy')
  },
)

test('on macOS, where hiding does not stop writing, what is hidden in the working folder is also sealed', async () => {
  const { core, context, root, home, cwd, userHome } = await toolBench()
  writeFiles(userHome, { '.ssh/id': '' })
  const [temp, packageCache] = [join(root, 'temp/chat'), join(home, 'cache/packages')]
  const policyIn = (folder: string) => {
    const places = placesOf(core, { ...context, cwd: folder })
    const lists = { support: [], skills: [], approved: [], named: [], declared: [] }
    const folders = { tempRoot: join(root, 'temp'), temp, packageCache, settings: temp }
    return policyOf(
      { ...lists, ...folders, places, env: {}, guarded: guardedIn(places), canAllowSockets: false },
      'darwin',
    )
  }
  expect(policyIn(cwd).config).toMatchObject({
    enableWeakerNetworkIsolation: true,
    network: { allowAllUnixSockets: false, allowUnixSockets: [temp] },
  })
  const paths = ['/Users/ann/Documents/a', '/Volumes/Disk/a', join(userHome, 'a'), join(cwd, 'a'), '/usr/bin/git']
  expect(paths.map(policyIn(cwd).canRead)).toEqual([false, false, false, true, true])
  for (const path of [home, join(userHome, '.ssh')]) {
    expect(policyIn(userHome).config.filesystem.denyWrite).toContainEqual({ path, literal: true })
  }
  expect([userHome, cwd].map((folder) => policyIn(folder).packageCache)).toEqual([join(temp, 'packages'), packageCache])
})

test("a working folder inside Prentice's home gives no way into it", async () => {
  const { bash, agentDir } = await toolBench()
  await bash('echo x > planted.md', { cwd: agentDir })
  expect(existsSync(join(agentDir, 'planted.md'))).toBe(false)
})

test('keys stay out of the environment, and a granted secret is there only while its skill is active', async () => {
  const { bash, api, root } = await toolBench({ env: { GH_TOKEN: 'short', EDITOR: 'vi' } })
  const folder = join(root, 'deploy')
  mkdirSync(folder)
  await api.tools.grantSecret({ skillPath: folder, name: 'DEPLOY_KEY', value: 'granted-value' })
  const { text } = await bash('env | cut -d= -f1')
  expect(text).toContain('EDITOR')
  expect(text).not.toMatch(/OPENAI|GH_TOKEN|DEPLOY_KEY|PRENTICE_ARG/)

  const show = 'echo ${#DEPLOY_KEY} $DEPLOY_KEY'
  expect((await bash(show, { activeSkills: [{ name: 'deploy', folder }] })).text).toBe('13 [redacted]')
  expect((await bash(show, { activeSkills: [{ name: 'deploy', folder: root }] })).text).toBe('0')
  await api.tools.revokeSecret({ skillPath: folder, name: 'DEPLOY_KEY' })
  expect(await api.tools.skillSecrets({})).toEqual([])
})

test('a host is asked about when first needed, and the answer belongs to the chat that gave it', async () => {
  const { bash, answer, questions } = await toolBench()
  const server = await serve((_, response) => response.end('hello'))
  const curl = `curl -sf ${server.url} && curl -sf ${server.url}`

  answer(() => ({ choice: 'no', reason: 'Not that one' }))
  expect((await bash(curl)).text).toContain('Not that one')
  expect((await bash(`curl -sf --noproxy '*' ${server.url}`)).isError).toBe(true)
  expect(server.hits).toEqual([])

  answer('chat')
  expect((await bash(curl)).text).toBe('hellohello')
  const [mine, other] = await Promise.all([bash(curl), bash(curl, { chatId: 'other' })])
  expect([mine.isError, other.isError]).toEqual([false, true])
  expect(questions.map(({ subject }) => subject)).toEqual([server.host, server.host, server.host])
})

test('a command reaches its own server without a question', async () => {
  const { bash, cwd, questions } = await toolBench()
  writeFiles(cwd, {
    'own.mjs': `import { createServer } from 'node:http'
      const server = createServer((_, response) => response.end('own')).listen(0, '127.0.0.1', async () => {
        console.log(await (await fetch('http://localhost:' + server.address().port)).text())
        process.exit()
      })`,
  })
  expect((await bash('node --no-warnings own.mjs')).text).toBe('own')
  expect(questions).toEqual([])
})

test("ordinary work succeeds: a skill's Python script, a commit, and the local API", async () => {
  const { bash, cwd, agentDir, world, questions } = await toolBench()
  const folder = join(agentDir, 'skills/report')
  writeFiles(folder, { 'run.py': 'open("report.txt", "w").write("报告")' })
  await world.git(['init', '-q'], cwd)
  const commit = 'git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Report'
  const done = await bash(`python3 ${folder}/run.py && ${commit}`, { activeSkills: [{ name: 'report', folder }] })
  expect(done).toEqual({ text: '(no output)', isError: false })
  expect(await world.git(['ls-files'], cwd)).toBe('report.txt')
  expect(readdirSync(cwd).sort()).toEqual(['.git', 'report.txt'])

  await bash('echo x > .git/hooks/pre-commit; git config core.pager x; mv .git moved')
  expect(existsSync(join(cwd, '.git/hooks/pre-commit'))).toBe(false)
  expect(readFileSync(join(cwd, '.git/config'), 'utf8')).not.toContain('pager')

  const api = await bash(
    'curl -s -o /dev/null -w "%{http_code}" -H "Authorization: Bearer $PRENTICE_TOKEN" $PRENTICE_API/api/agents/default/history',
  )
  expect(api.text).toBe('200')
  const put = await bash(
    'curl -s -X PUT -d Tea -H "Authorization: Bearer $PRENTICE_TOKEN" $PRENTICE_API/api/agents/default/files/memory/a.md',
  )
  expect(put.text).toContain('Add memory/a.md')
  expect(put.card).toMatchObject({ kind: 'proposal' })
  expect(questions).toEqual([])
})

test('git cannot be sent to other settings, in a repository, its submodule or its worktree', async () => {
  const { bash, root, world } = await toolBench()
  const cwd = join(root, '[draft] site*')
  writeFiles(cwd, { 'lib/.git': 'gitdir: ../.git/modules/lib', 'a.txt': '' })
  await world.git(['init', '-q', '--template='], cwd)
  const guarded = ['.git/modules/lib/config', '.git/worktrees/next/commondir']
  writeFiles(cwd, Object.fromEntries(guarded.map((name) => [name, ''])))
  const targets = ['a.txt', 'lib/.git', '.git/commondir', '.git/hooks/pre-push', ...guarded]
  const { text } = await bash(`mkdir -p .git/hooks; for file in ${targets.join(' ')}; do echo x > $file; done`, { cwd })
  expect(text).toContain('commondir was removed')
  const isWritten = (name: string) => existsSync(join(cwd, name)) && readFileSync(join(cwd, name), 'utf8') === 'x\n'
  expect(targets.filter(isWritten)).toEqual(['a.txt'])
})

test('a link in place of the scratch folder or the package cache opens nothing', async () => {
  const { run, bash, home, scratchDir, userHome } = await toolBench()
  mkdirSync(join(home, 'cache'), { recursive: true })
  symlinkSync(userHome, join(home, 'cache/packages'))
  expect((await bash('touch ~/planted')).text).toContain('replaced by a link')
  rmSync(scratchDir, { recursive: true })
  symlinkSync(userHome, scratchDir)
  await run('write_file', { path: '~/planted', content: '' })
  expect(existsSync(join(userHome, 'planted'))).toBe(false)
})

test("npm installs from the user's registry once they allow it, and cannot read their token", async () => {
  const { bash, cwd, root, userHome, answer, questions } = await toolBench()
  writeFiles(root, {
    'package/package.json': '{"name":"tiny","version":"1.0.0"}',
    'package/index.js': 'exports.n = 42',
  })
  await execa('tar', ['czf', 'tiny.tgz', 'package'], { cwd: root })
  const registry = await serve((request, response) => {
    if (request.url === '/tiny.tgz') return void response.end(readFileSync(join(root, 'tiny.tgz')))
    const version = { name: 'tiny', version: '1.0.0', dist: { tarball: `${registry.url}/tiny.tgz` } }
    response.end(JSON.stringify({ name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }))
  })
  writeFiles(cwd, { 'package.json': '{}' })
  const tokens = `//${registry.host}/:_authToken = MARK\r\n_auth=MARK\r\n; _password=MARK`
  writeFiles(userHome, { '.npmrc': `registry=${registry.url}\r\naudit=false\r\n${tokens}` })
  answer('once')
  expect((await bash(`npm install tiny && node -p "require('tiny').n"`)).text).toMatch(/42$/)
  expect((await bash('npm run; cat ~/.npmrc $npm_config_userconfig')).text).not.toContain('MARK')
  expect(questions).toHaveLength(1)
  expect(registry.hits).not.toContain('/npm')
  expect(readdirSync(cwd).sort()).toEqual(['node_modules', 'package-lock.json', 'package.json'])
})

test("a code skill gets what it declared and nothing else, least of all Prentice's home", async () => {
  const { core, context, root, home, questions } = await toolBench()
  const server = await serve((_, response) => response.end('data'))
  const notes = join(root, 'notes')
  mkdirSync(notes)
  const script = `cat; curl -sf ${server.url}; touch ${notes}/a ${home}/planted`
  const run = { argv: ['sh', '-c', script], stdin: 'in:', readable: [], timeoutMs: 20_000 }

  expect((await core.tools.runProgram({ ...run, needs: NO_NEEDS }, context)).stdout).toBe('in:')
  expect(readdirSync(notes)).toEqual([])
  const needs = { ...NO_NEEDS, hosts: [server.host], paths: [notes, home] }
  expect((await core.tools.runProgram({ ...run, needs }, context)).stdout).toBe('in:data')
  expect(readdirSync(notes)).toEqual(['a'])
  expect(existsSync(join(home, 'planted'))).toBe(false)
  expect(questions).toHaveLength(1)
})

test('a link put in place of a skill or a declared path opens nothing', async () => {
  const { core, context, bash, run, cwd, home, userHome } = await toolBench()
  writeFiles(userHome, { '.ssh/id': 'MARK', 'Documents/tax': 'MARK' })
  writeFiles(home, { 'note.txt': 'MARK' })
  const targets = { papers: join(userHome, 'Documents'), keys: join(userHome, '.ssh'), data: home, user: userHome }
  for (const [name, target] of Object.entries(targets)) symlinkSync(target, join(cwd, name))
  context.activeSkills = Object.keys(targets).map((name) => ({ name, folder: join(cwd, name) }))

  const script = 'cat papers/tax keys/id data/note.txt; touch user/planted'
  const needs = { ...NO_NEEDS, paths: Object.keys(targets) }
  const program = { argv: ['sh', '-c', script], stdin: '', readable: [join(cwd, 'data')], needs, timeoutMs: 20_000 }
  const results = [
    await bash(script),
    await core.tools.runProgram(program, context),
    await run('read_file', { path: 'keys/id' }),
    await run('read_file', { path: 'data/note.txt' }),
  ]
  expect(JSON.stringify(results)).not.toContain('MARK')
  expect(existsSync(join(userHome, 'planted'))).toBe(false)
})

test('a new file that an editor or another agent would run is set aside', async () => {
  const { bash, cwd } = await toolBench()
  writeFiles(cwd, { 'app/.vscode': 'A file in place of the folder' })
  const made = ['.mcp.json', '.vscode/tasks.json', 'app/.claude/settings.json']
  const { text } = await bash(`mkdir .vscode app/.claude; echo {} | tee ${made.join(' ')} .vscode/launch.json`)
  expect(text).toContain('unsandboxed: true')
  const there = (names: string[]) => names.filter((name) => existsSync(join(cwd, name)))
  expect(there([...made, '.vscode/launch.json'])).toEqual(['.vscode/launch.json'])
  expect(there(made.map((name) => `${name}.rejected`))).toHaveLength(3)
})

test('a folder may become a file or a link, and what is new beside it is still set aside', async () => {
  const { bash, cwd } = await toolBench()
  writeFiles(cwd, { 'a/x': '', 'b/x': '', 'c/x': '', 'd/x': '' })
  const { text } = await bash('rm -r a b; mv c e; touch a; ln -s b b; ln -s e c; echo {} > d/.mcp.json')
  expect(text.match(/\.mcp\.json was removed|has become a link/g)).toEqual(['.mcp.json was removed'])
  expect(existsSync(join(cwd, 'd/.mcp.json'))).toBe(false)
})

test('a link put in place of a guarded or copied file opens nothing', async () => {
  const { bash, home, userHome } = await toolBench()
  writeFiles(userHome, { '.ssh/id': 'MARK', '.aws/config': 'MARK', 'app/.git/HEAD': '' })
  writeFiles(home, { 'note.txt': 'MARK' })
  const links = {
    '.npmrc': '.ssh/id',
    '.mcp.json': '.aws/config',
    'app/.mcp.json': '.prentice/note.txt',
    'app/.git/hooks': '.prentice',
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(join(userHome, target), join(userHome, name))
  const { text } = await bash('echo ran; grep -Rhs MARK . $npm_config_userconfig; true', { cwd: userHome })
  expect(text).toBe('ran')
})

test('a shell profile can be read only where it is kept in the working folder', async () => {
  const { bash, cwd, userHome } = await toolBench()
  writeFiles(cwd, { zshrc: 'kept here' })
  writeFiles(userHome, { '.profile': 'MARK' })
  symlinkSync(join(cwd, 'zshrc'), join(userHome, '.zshrc'))
  expect((await bash('cat zshrc ~/.profile 2>/dev/null; true')).text).toMatch(/^kept here\n\[The sandbox hides/)
})
