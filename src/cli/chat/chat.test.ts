import { existsSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { call, select } from '../../testing/model-server.ts'
import { testWorld } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'
import { createTerminal } from '../terminal.ts'
import { askPermission } from './questions.ts'

test('run prints only the answer on stdout, and the tools of each round on stderr', async () => {
  const { cli, model, cwd } = await testWorld()
  const write = (path: string) => call('write_file', { path, content: 'x' })
  model.queue({ ...select('files'), content: 'One moment' }, write('a'), 'Refused \x1b[2J')
  const { stdout, stderr, exitCode } = await cli(['run', '-', '--session', 's'], { input: '\uFEFF写文件\r\n' })
  expect([stdout, exitCode]).toEqual(['Refused ‹U+001B›[2J', 0])
  expect(stderr).toMatch(/Tools: select_skill\n.*Tools: select_skill, read_file.*add --allow files\./s)
  expect(model.requests[0].messages[1].content).toBe('写文件')

  model.queue(write('b'))
  writeFiles(cwd, { 'note.txt': 'Attached words' })
  const allowed = await cli(['run', '--session', 's', '--allow', 'files', '--json', '--attach', 'note.txt', 'Again'])
  expect(JSON.parse(allowed.stdout)).toMatchObject({ chatId: 's', text: 'Done.' })
  expect(JSON.stringify(model.requests.at(-1))).toContain('Attached words')
  expect(model.requests.at(-1).messages.findLast(({ role }: any) => role === 'user').content).toContain('Again')
  expect(['a', 'b'].map((file) => existsSync(join(cwd, file)))).toEqual([false, true])
})

test('a refused image is announced once, and is marked in the export', async () => {
  const { cli, model, cwd } = await testWorld()
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
  writeFiles(cwd, { 'dot.png': Buffer.from(pixel, 'base64') })
  model.script = (request) => (JSON.stringify(request).includes('image_url') ? { status: 400, content: 'No.' } : 'Hm.')
  const { stderr } = await cli(['run', 'Look', '--session', 's', '--attach', 'dot.png'])
  expect(stderr.match(/The request was refused.*/g)).toEqual(['The request was refused. Finding what to leave out.'])
  expect((await cli(['sessions', 'export', 's'])).stdout).toContain('dot.png (Not seen by scripted)')
})

test('a wrong key fails with the way to retry, and a proposal stays pending', async () => {
  const { cli, model } = await testWorld()
  model.key = 'another'
  const failed = await cli(['run', 'Remember tea', '--session', 's'])
  expect(failed).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringMatching(/key.*\/retry/s) })
  model.key = undefined
  const changes = [{ path: 'memory/tea.md', content: 'Likes tea.' }]
  model.queue(select('update-agent'), call('update_agent', { intent: 'Remember', impact: 'None', changes }))
  expect((await cli(['run', '/retry', '--session', 's'])).stderr).toContain('prentice agent apply')
})

test('Ctrl-C stops the turn and keeps what there is of it', async () => {
  const { cli, model } = await testWorld()
  const child = cli(['run', 'Talk', '--json'])
  model.script = () => {
    child.kill('SIGINT')
    return { content: 'word '.repeat(1000), pace: 20 }
  }
  const { exitCode, stdout } = await child
  expect([exitCode, JSON.parse(stdout).ending]).toEqual([130, { reason: 'stopped' }])
})

test('chat takes a message a line from a pipe, and sessions lists, searches and exports it', async () => {
  const { cli, model } = await testWorld()
  model.queue('First', 'Second')
  expect((await cli(['chat'], { input: '我想喝咖啡\r\n\r\n/use web\r\nthanks' })).stdout).toBe('First\nSecond')
  expect((await cli(['run', '/help'])).stdout).toContain('/compact')
  const listed = JSON.parse((await cli(['sessions', 'list', '--json'])).stdout)
  expect(listed).toMatchObject([{ title: '我想喝咖啡' }])
  expect((await cli(['sessions', 'search', '咖啡'])).stdout).toContain(listed[0].id)
  expect((await cli(['sessions', 'export', listed[0].id])).stdout).toContain('## User\n\nthanks\n\n## Agent\n\nSecond')
  const { id } = listed[0]
  expect(JSON.parse((await cli(['sessions', 'delete', id, '--json'])).stdout)).toEqual({ id, deleted: true })
})

test.each([
  [['--version'], 'stdout', /^\d+\.\d+\.\d+/],
  [['sessions', 'list', '--limit', 'ten'], 'stderr', /--limit.*whole number/],
  [['run', 'Hi', '--attach', 'gone.pdf'], 'stderr', /^There is no file at gone\.pdf\.$/],
  [['run', 'Hi', ...Array(21).fill('--attach=a.txt')], 'stderr', /a message takes up to 20 files/],
] as const)('%j says so plainly', async (args, stream, text) => {
  const { cli } = await testWorld()
  expect((await cli([...args]))[stream]).toMatch(text)
})

test('an attachment past the limit is refused by its size', async () => {
  const { cli, cwd } = await testWorld()
  writeFiles(cwd, { 'film.mp4': '' })
  // Node cannot load a file of this size at all.
  truncateSync(join(cwd, 'film.mp4'), 2 ** 31 + 1)
  expect((await cli(['run', 'Hi', '--attach', 'film.mp4'])).stderr).toContain('film.mp4 is larger than 50 MB')
})

test.each([
  [['Y'], { choice: 'once' }],
  [[''], { choice: 'no' }],
  [['no, use pnpm'], { choice: 'no', reason: 'use pnpm' }],
  [['a better way is pnpm', 't', 'constructor', 'a'], { choice: 'always' }],
])('answering %j to a question', async (typed, answer) => {
  const terminal = { ...createTerminal({ json: false }), notice() {}, ask: async () => typed.shift()! }
  const question = { title: { key: 'x', text: 'Run?' }, subject: 'ls', notes: [], choices: ['once', 'always', 'no'] }
  expect(await askPermission(terminal, question as any)).toEqual(answer)
  expect(typed).toEqual([])
})

test('a command that awaits approval cannot reorder or hide part of itself', async () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  onTestFinished(() => write.mockRestore())
  const terminal = { ...createTerminal({ json: false }), ask: async () => 'n' }
  const subject = 'echo \u202Eolleh\u200B'
  await askPermission(terminal, {
    title: { key: 'x', text: 'Run?' },
    subject,
    notes: [],
    choices: ['once', 'no'],
  } as any)
  expect(write.mock.calls.map(([text]) => text).join('')).toContain('echo ‹U+202E›olleh‹U+200B›')
})
