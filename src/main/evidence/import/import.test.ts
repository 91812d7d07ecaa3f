import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { skillText } from '../../../testing/gate.ts'
import { commitFiles, startGitServer } from '../../../testing/git-server.ts'
import { CASUAL_GREETING } from '../../../testing/taught-model.ts'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

const PERSONA = '# Persona\n\n## L0\n\nYou are Ada.\n'
const AGENT = {
  'persona.md': PERSONA,
  'agent.json': JSON.stringify({
    name: 'Ada',
    skills: { folders: ['/srv'], pinned: ['tidy'] },
    access_control: { open: true },
  }),
  'checks/casual.yaml': CASUAL_GREETING,
  'skills/tidy/SKILL.md': skillText('tidy'),
  'skills/tidy/index.ts': 'export const tools = []\n',
  'skills/tidy/.env': 'KEY=private-words\n',
  'tools/permissions.yaml': 'allow: [private-words]\n',
  'tools/mcp.json': '{"mcpServers": {"a": {"command": "private-words"}}}',
  '_protected-paths.yaml': 'protected_paths: []\n',
}

type RawEntry = [mode: string, name: string | Buffer, oid: string]

/** Stores a tree without git's checks. */
async function rawTree(cwd: string, ...entries: RawEntry[]) {
  const input = Buffer.concat(
    entries.flatMap(([mode, name, oid]) => [
      Buffer.from(`${mode} `),
      Buffer.from(name),
      Buffer.from(`00${oid}`, 'hex'),
    ]),
  )
  return (await execa('git', ['hash-object', '-w', '--literally', '-t', 'tree', '--stdin'], { cwd, input })).stdout
}

test('imports over HTTP with history and checks, and no version holds keys, permissions or links', async () => {
  const { api, world, git, home, root, cli } = await testApp()
  const server = await startGitServer(root, { login: 'ada:secret' })
  onTestFinished(server.close)
  const shared = await commitFiles(world, 'shared', AGENT)
  await commitFiles(world, 'shared', { 'tools/permissions.yaml': 'allow: []\n' })
  symlinkSync(root, join(shared, 'skills/out'))
  chmodSync(join(shared, 'skills/tidy/index.ts'), 0o755)
  await commitFiles(world, 'shared', { 'memory/用户.md': '- Likes tea\u200b\n' })

  const preview = await api.evidence.previewImport({ source: `${server.url.replace('//', '//ada:secret@')}/shared` })
  expect(preview).toMatchObject({
    source: `${server.url}/shared`,
    name: 'Ada',
    versions: 2,
    checks: 1,
    skills: [{ name: 'tidy', hasCode: true }],
    warnings: [{ file: 'memory/用户.md', kind: 'hidden-characters' }],
    leftBehind: [
      '_protected-paths.yaml',
      'agent.json: access_control',
      'agent.json: skills.folders',
      'skills/out',
      'skills/tidy/.env',
      'tools/',
    ],
  })
  expect(await api.agents.list()).toHaveLength(1)
  expect((await api.evidence.importFile({ importId: preview.importId, path: 'persona.md' })).after).toBe(PERSONA)

  // What is imported is what was reviewed, whatever the source has become.
  await commitFiles(world, 'shared', { 'persona.md': 'Changed' })
  const { id: agentId } = await api.evidence.import({ importId: preview.importId })
  const folder = join(home, 'agents', agentId)
  expect(readFileSync(join(folder, 'persona.md'), 'utf8')).toBe(PERSONA)
  expect((await api.agents.history({ agentId })).versions).toMatchObject([{ author: 'Owner' }, { author: 'Owner' }])
  expect(await api.evidence.checks({ agentId })).toMatchObject([{ name: 'casual' }])
  expect(await api.agents.pending({ agentId })).toEqual([])
  expect(await git(['cat-file', '--batch', '--batch-all-objects'], folder)).not.toMatch(/private-words|\/srv|secret/)
  expect(await git(['ls-files', '--stage', 'skills/tidy/index.ts'], folder)).toMatch(/^100755/)
  expect([
    await git(['fsck', '--strict'], folder),
    await git(['status', '--porcelain'], folder),
    await git(['remote'], folder),
  ]).toEqual(['', '', ''])
  expect((await api.skills.reviewCode({ agentId, skill: 'tidy' })).state).toBe('untrusted')
  expect((await cli(['run', 'Hi', '--agent', agentId])).stdout).toBe('Done.')
})

test('imports a folder with or without history, brings no hooks, and asks first', async () => {
  const { api, world, home, root, cli } = await testApp()
  const shared = await commitFiles(world, 'shared', AGENT)
  writeFiles(shared, { '.git/hooks/post-commit': '#!/bin/sh\n' })
  expect(await cli(['agent', 'import', shared])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/You are Ada[^]*--yes/),
  })
  expect(JSON.parse((await cli(['agent', 'import', shared, '--yes', '--json', '--name', 'Mine'])).stdout)).toEqual({
    id: 'mine',
  })
  expect(existsSync(join(home, 'agents/mine/.git/hooks'))).toBe(false)

  writeFiles(join(root, 'plain'), {
    'Persona.MD': `\uFEFF${PERSONA}`,
    'prentice.db': 'chats',
    'memory/a.md': '- A\r\n',
  })
  const preview = await api.evidence.previewImport({ source: `"${join(root, 'plain')}"` })
  expect(preview).toMatchObject({ versions: 1, files: ['persona.md', 'memory/a.md'], leftBehind: ['prentice.db'] })
  await api.evidence.import({ importId: preview.importId, name: 'Plain' })
  expect((await api.agents.list()).map(({ name }) => name)).toEqual(['Prentice', 'Mine', 'Plain'])
  await expect(api.evidence.previewImport({ source: world.cwd })).rejects.toThrow('has no persona.md')
  await expect(api.evidence.previewImport({ source: join(root, 'plain/memory/a.md') })).rejects.toThrow('not an agent')
})

test('refuses a repository that would write outside its folder, into .git, or without end, in any version', async () => {
  const { api, world, git, home } = await testApp()
  const shared = await commitFiles(world, 'shared', { 'persona.md': PERSONA })
  const [blob, good] = [
    await git(['rev-parse', 'HEAD:persona.md'], shared),
    await git(['rev-parse', 'HEAD^{tree}'], shared),
  ]
  const tree = (...entries: RawEntry[]) => rawTree(shared, ...entries)
  async function previewWithOld(skills: string) {
    const old = await git(['commit-tree', await tree(['40000', 'skills', skills]), '-m', 'Old'], shared)
    await git(['update-ref', 'HEAD', await git(['commit-tree', good, '-p', old, '-m', 'New'], shared)], shared)
    return api.evidence.previewImport({ source: shared })
  }
  const leaf = await tree(['100755', 'post-checkout', blob])
  expect((await previewWithOld(await tree(['40000', 'fine', leaf]))).versions).toBe(2)
  for (const name of ['..', '.git', '.GIT', 'git~1', '.g\u200cit', '../../out', '..\\out', 'C:', 'a/b', 'a\\b']) {
    await expect(previewWithOld(await tree(['40000', name, leaf])), name).rejects.toThrow(
      /outside|cannot be a file name/,
    )
  }
  await expect(previewWithOld(await tree(['100644', 'A', blob], ['100644', 'a', blob]))).rejects.toThrow('skills/a')
  let bomb = leaf
  for (let depth = 0; depth < 10; depth++)
    bomb = await tree(...Array.from('abcdefgh').map((name) => ['40000', name, bomb] as [string, string, string]))
  await expect(previewWithOld(bomb)).rejects.toMatchObject({ failure: { key: 'skillInstall.sourceTooLarge' } })
  expect(existsSync(join(home, 'agents')) ? readdirSync(join(home, 'agents')) : []).toEqual([])
})

test('a folder that git would not have written comes as it is shown, or not at all', async () => {
  const { api, world, git, home } = await testApp()
  const shared = await commitFiles(world, 'shared', { 'persona.md': PERSONA, hidden: 'private-words' })
  const [persona = '', hidden = ''] = (await git(['rev-parse', 'HEAD:persona.md', 'HEAD:hidden'], shared)).split('\n')
  async function importMemory(...entries: RawEntry[]) {
    const root = await rawTree(
      shared,
      ['40000', 'memory', await rawTree(shared, ...entries)],
      ['100644', 'persona.md', persona],
    )
    await git(['update-ref', 'HEAD', await git(['commit-tree', root, '-m', 'Odd'], shared)], shared)
    const folder = join(
      home,
      'agents',
      (await api.evidence.import(await api.evidence.previewImport({ source: shared }))).id,
    )
    expect(await git(['fsck', '--strict'], folder)).toBe('')
    expect(await git(['cat-file', '--batch', '--batch-all-objects'], folder)).not.toContain('private-words')
    return git(['ls-tree', '-z', '--format=%(objectmode) %(path)', 'HEAD:memory'], folder)
  }
  expect(await importMemory(['100644', 'b', persona], ['100644', 'a', hidden], ['100644', 'a', persona])).toBe(
    '100644 a\u0000100644 b\0',
  )
  expect(await importMemory(['100664', 'a', persona])).toBe('100644 a\0')
  expect(await importMemory(['100644', Buffer.from('café', 'latin1'), persona])).toMatch(/^100644 "?caf(\uFFFD|\\357)/)
})

test('refuses a clone that borrows its objects, and an object that is too large or damaged', async () => {
  const { api, world, git, root } = await testApp()
  const shared = await commitFiles(world, 'shared', { 'persona.md': PERSONA })
  await git(['clone', '--shared', shared, 'borrower'], root)
  await expect(api.evidence.previewImport({ source: join(root, 'borrower') })).rejects.toThrow('another repository')
  // What a crash left of an object that no version has does not matter.
  writeFiles(shared, { [`.git/objects/00/${'0'.repeat(38)}`]: '' })
  expect((await api.evidence.previewImport({ source: shared })).versions).toBe(1)
  const oid = await git(['rev-parse', 'HEAD:persona.md'], shared)
  const file = `.git/objects/${oid.slice(0, 2)}/${oid.slice(2)}`
  rmSync(join(shared, file))
  writeFiles(shared, { [file]: deflateSync(`blob ${2 ** 29}\0`) })
  await expect(api.evidence.previewImport({ source: shared })).rejects.toThrow('300 MB')
  for (const damaged of ['', 'not compressed']) {
    writeFiles(shared, { [file]: damaged })
    await expect(api.evidence.previewImport({ source: shared })).rejects.toThrow('missing or damaged')
  }
})

test('a pasted key is taken out of every version, and a deleted agent’s id is not taken over', async () => {
  const { api, world, git, home } = await testApp()
  const key = `sk-${'a1B2c3'.repeat(6)}`
  const example = `Set it to sk-${'x'.repeat(40)} or sk-your-own-key-goes-here-in-2025.\n`
  const shared = await commitFiles(world, 'shared', { 'persona.md': PERSONA, 'memory/old.md': `- ${key}\n` })
  writeFiles(shared, { 'memory/wide.md': Buffer.from(`\uFEFF- 密钥 ${key}\n`, 'utf16le') })
  const code = 'password: string\n'
  writeFiles(shared, {
    'memory/torn.md': Buffer.concat([Buffer.from(`\uFEFF- ${key}\n`), Buffer.from([0xff])]),
    'memory/wifi.md': '- 路由器密码是 hunter22\n',
    'skills/a/run.py': `${code}api_key = "9f3a7c1e5b8d2f4a6c"\n`,
  })
  await commitFiles(world, 'shared', { 'memory/old.md': example, 'skills/a/SKILL.md': skillText('a', `Use ${key}.`) })
  await git(['commit', '--amend', '-m', `Add ${key}`], shared)
  await api.agents.delete({ agentId: (await api.agents.create({ name: 'Ada' })).id })

  const { importId, leftBehind } = await api.evidence.previewImport({ source: shared })
  expect(leftBehind).toEqual(
    ['memory/torn.md', 'memory/wide.md', 'memory/wifi.md', 'skills/a/SKILL.md', 'skills/a/run.py'].map(
      (path) => `${path}: [redacted]`,
    ),
  )
  expect(await api.evidence.import({ importId, name: 'Ada' })).toEqual({ id: 'ada-2' })
  const everything = await git(['cat-file', '--batch', '--batch-all-objects'], join(home, 'agents/ada-2'))
  expect(everything).not.toContain(key)
  expect(everything).not.toMatch(/hunter22|9f3a7c1e/)
  for (const kept of [example, code]) expect(everything).toContain(kept)
})

test('says that uncommitted edits stay behind, and that there are no principles', async () => {
  const { world, cli } = await testApp()
  const shared = await commitFiles(world, 'shared', AGENT)
  writeFiles(shared, { 'persona.md': `${PERSONA}Rhyme.\n`, 'memory/new.md': 'Tea', 'scratch.txt': 'Never travels' })
  const { stderr } = await cli(['agent', 'import', shared, '--yes'])
  expect(stderr).toContain('not committed stay behind: memory/new.md, persona.md. ')
  expect(stderr).toContain('no principles.md')
})

test('an import that is cancelled while it reads or while it writes leaves nothing', async () => {
  const { api, world, home } = await testApp()
  const source = await commitFiles(world, 'shared', AGENT)
  const runId = 'run'
  async function expectCancelled(work: Promise<unknown>) {
    await Promise.all([expect(work).rejects.toThrow('cancelled'), api.evidence.cancel({ runId })])
  }
  await api.agents.list()
  await expectCancelled(api.evidence.previewImport({ runId, source }))
  const { importId } = await api.evidence.previewImport({ source })
  await expectCancelled(api.evidence.import({ runId, importId }))
  expect(readdirSync(join(home, 'agents'))).toEqual(['default'])
})
