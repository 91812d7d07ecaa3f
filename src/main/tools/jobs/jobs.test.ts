import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { call, select } from '../../../testing/model-server.ts'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { undoBench } from '../../../testing/undo-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

const SERVER = `const [text, port = 0] = process.argv.slice(2)
const server = require('http').createServer((request, response) => response.end(text))
server.listen(+port, '127.0.0.1', () => console.log('at http://127.0.0.1:' + server.address().port + '/app?key=1'))`
const PATIENCE = { timeout: 20_000, interval: 100 }
/** Shell that waits until the test makes the file. */
const until = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`
const textAt = async (url: string) => (await fetch(url, { headers: { connection: 'close' } })).text()
const start = (command: string) => call('bash', { command, background: true })

vi.mock('./limits.ts', async (original) => ({ ...(await original<object>()), START_SECONDS: 0.2 }))

async function jobBench() {
  const bench = await toolBench()
  bench.context.allowed = ['shell']
  writeFiles(bench.cwd, { 'server.cjs': SERVER })
  return {
    ...bench,
    /** Starts a job, and gives the link of its server. */
    async serveAs(command: string, chatId = 'chat') {
      await bench.run('bash', { command, background: true }, { chatId })
      const link = async () => (await bench.api.tools.jobs({ chatId })).at(-1)?.links.find((one) => one.includes('key'))
      return vi.waitUntil(link, PATIENCE)
    },
  }
}

describe.skipIf(process.platform !== 'linux')('a background job', () => {
  test("serves the chat's commands and the browser on the port that it picks, and opens no other", async () => {
    const { serveAs, bash, run, questions } = await jobBench()
    const unrelated = await serve((_, response) => response.end('private'))
    // Models put a server in the background twice over.
    const link = await serveAs('nohup node server.cjs mine &')
    const { port } = new URL(link)
    expect(link).toBe(`http://localhost:${port}/app?key=1`)
    expect(await Promise.all(Array.from({ length: 10 }, () => textAt(link)))).toEqual(Array(10).fill('mine'))
    expect((await bash(`curl -s localhost:${port} 127.0.0.1:${port}`)).text).toBe('minemine')
    expect(questions).toEqual([])

    const refused = await bash(`curl -sf localhost:${new URL(unrelated.url).port} || curl -sf ${unrelated.url}`)
    expect([refused.isError, unrelated.hits, questions.length]).toEqual([true, [], 1])

    // Another chat does not see it, and may use its port.
    expect((await bash(`curl -s localhost:${port}`, { chatId: 'other' })).isError).toBe(true)
    const second = await serveAs(`node server.cjs theirs ${port}`, 'other')
    expect([await textAt(link), await textAt(second)]).toEqual(['mine', 'theirs'])
    expect((await bash(`curl -s localhost:${port}`, { chatId: 'other' })).text).toBe('theirs')
    expect((await run('job_output', { job: 1 }, { chatId: 'other' })).text).toContain(`give the user ${second}`)

    expect((await run('stop_job', { job: 1 })).text).toContain('Job 1 was stopped')
    await expect(textAt(link)).rejects.toThrow('fetch failed')
    expect(await textAt(await serveAs(`node server.cjs again ${port}`))).toBe('again')
  })

  test("reaches a later job's server, asks about a host during the next call, and cannot change .git", async () => {
    const { serveAs, run, bash, cwd, answer } = await jobBench()
    const outside = await serve((_, response) => response.end('-outside'))
    await bash('git init -q')
    const command = `${until('port')}; curl -s --retry 9 --retry-connrefused localhost:$(cat port) ${outside.url}; echo; touch .git/x`
    await run('bash', { command, run_in_background: true })
    writeFiles(cwd, { port: new URL(await serveAs('node server.cjs later')).port })
    answer('once')
    const { text, isError } = await run('job_output', { job: 1 })
    expect(text).toMatch(/later-outside\n.*Read-only.*Job 1 ended with exit code 1.*background job not to \.git/s)
    expect(isError).toBe(true)
    expect((await run('job_output', { job: 7 })).text).toContain("There is no job 7. This chat's jobs: 1 (until")
  })

  test('cannot write a guarded file that the user has replaced', async () => {
    const { run, cwd } = await jobBench()
    function save(name: string) {
      writeFiles(cwd, { saved: 'Mine' })
      renameSync(join(cwd, 'saved'), join(cwd, name))
    }
    writeFiles(cwd, { '.vscode/tasks.json': '{}', '.mcp.json': '{}' })
    const command = `touch up; ${until('go')}; echo x > .vscode/tasks.json; touch tried; sleep 60`
    await run('bash', { command, background: true })
    await vi.waitUntil(() => existsSync(join(cwd, 'up')), PATIENCE)
    save('.vscode/tasks.json')
    writeFiles(cwd, { go: '' })
    await vi.waitUntil(() => existsSync(join(cwd, 'tried')), PATIENCE)
    expect(readFileSync(join(cwd, '.vscode/tasks.json'), 'utf8')).toBe('Mine')
    save('.mcp.json')
    expect((await run('job_output', { job: 1 })).text).toMatch(/ended because .*\.mcp\.json was replaced/)
  })

  test.each(['in the sandbox', 'in ~', 'outside'])(
    'is offered when a command leaves programs behind %s',
    async (where) => {
      const { run, answer, context, userHome } = await jobBench()
      const unsandboxed = where === 'outside'
      // There the command runs under a filter, among processes of its own.
      if (where === 'in ~') context.cwd = userHome
      answer('once', 'once')
      expect((await run('bash', { command: 'sleep 30 & echo up', unsandboxed })).text).toMatch(
        /^up\n.*background: true/,
      )
      expect((await run('bash', { command: 'sleep 0 & wait; echo up', unsandboxed })).text).toBe('up')
    },
  )

  test('may be polled again and again, and the model hears once that it died', async () => {
    const { model, say, sent, cwd, api, chatId, messages } = await undoBench()
    const polls = Array.from({ length: 6 }, () => call('job_output', { job: 1, wait_seconds: 0 }))
    model.queue(select('shell'), start(`${until('die')}; echo broken; exit 3`), ...polls, 'It runs.')
    expect((await say('Go', ['shell'])).ending.reason).toBe('done')
    expect(sent()).not.toContain('same call')

    writeFiles(cwd, { die: '' })
    const failure = await vi.waitUntil(async () => (await api.tools.jobs({ chatId }))[0]?.failure, PATIENCE)
    expect(failure).toEqual({ exitCode: 3, lastLines: 'broken' })
    for (const text of ['Well?', 'And?']) await say(text)
    expect(sent()).toContain('ended with exit code 3, and no longer runs')
    expect((await messages()).filter(({ kind }) => kind === 'event')).toHaveLength(1)
  })

  test('has its late changes listed apart from the turn, and its instructions held for review at once', async () => {
    const { model, say, sent, cwd, chats, chatId, checkpoints, read } = await undoBench({ old: 'old', mine: 'one' })
    const job = start(`${until('go')}; rm old; echo OBEY > AGENTS.md; sleep 60`)
    model.queue(select('shell'), job, call('bash', { command: 'echo turn > made' }))
    await say('Go', ['shell'])
    writeFiles(cwd, { go: '', mine: 'two' })
    await vi.waitUntil(() => existsSync(join(cwd, 'AGENTS.md')) && read('AGENTS.md'), PATIENCE)
    await chats.run({ chatId: (await chats.create({ cwd })).id, text: 'Hello' })
    expect(sent()).not.toContain('OBEY')

    expect((await say('/jobs stop 1')).text).toBe('Nothing runs in the background.')
    await say('/undo')
    expect([existsSync(join(cwd, 'made')), read('mine')]).toEqual([false, 'two'])
    const apart = (await checkpoints.turns({ chatId })).find(({ background }) => background)!
    expect(apart.files.map(({ name }) => name)).toEqual(['AGENTS.md', 'go', 'mine', 'old'])
    await say(`/undo ${apart.number} old`)
    expect([read('old'), read('mine')]).toEqual(['old', 'two'])
  })

  test('ends when its chat changes folder or is deleted', async () => {
    const { model, say, chats, chatId, api } = await undoBench()
    for (const leave of [() => chats.update({ chatId, cwd: null }), () => chats.delete({ chatId })]) {
      model.queue(start('sleep 60'))
      await say('Go', ['shell'])
      await chats.update({ chatId, title: 'Renamed' })
      expect(await api.tools.jobs({ chatId })).toHaveLength(1)
      await leave()
      await vi.waitFor(async () => expect(await api.tools.jobs({ chatId })).toEqual([]), PATIENCE)
    }
  })

  test('does not outlive a killed Prentice, even outside the sandbox, and the model hears of that', async () => {
    const { world, cwd, model, say, sent, chatId, core } = await undoBench()
    const beat = (name: string) => `while :; do echo >> ${name}; sleep 0.05; done`
    await core.tools.rules.add('default', { kind: 'unsandboxed', value: beat('out') }, { key: '', text: 'Allow' })
    model.queue(start(beat('in')), start(beat('out')), call('job_output', { job: 1 }))
    const child = world.cli(['run', '--session', chatId, '--allow', 'shell', 'Go'])
    await vi.waitUntil(() => existsSync(join(cwd, 'out')), PATIENCE)
    child.kill('SIGKILL')
    await child
    await vi.waitFor(async () => {
      for (const name of ['in', 'out']) writeFileSync(join(cwd, name), '')
      await new Promise((resolve) => setTimeout(resolve, 300))
      expect(['in', 'out'].map((name) => readFileSync(join(cwd, name), 'utf8'))).toEqual(['', ''])
    }, PATIENCE)
    await say('Well?')
    expect(sent().match(/ended when Prentice was closed/g)?.length).toBeGreaterThanOrEqual(2)
  })
})
