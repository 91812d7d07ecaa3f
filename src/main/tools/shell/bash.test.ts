import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

test('output and errors come in order, with the exit code', async () => {
  const { bash } = await toolBench()
  const result = await bash(`echo "it's 一"; echo two >&2; printf '\\033[31mthree!\\033[0m'; cat; exit 3`)
  expect(result).toEqual({ text: "it's 一\ntwo\nthree!\n[Exit code 3]", isError: true })
  expect((await bash('if then')).text).toContain('syntax error')
})

test.each([false, true])('output can be written to by name (unsandboxed: %s)', async (unsandboxed) => {
  const { run, answer } = await toolBench()
  answer('once')
  const command = 'cat /dev/stdin && echo one > /dev/stderr && echo two | tee /dev/stdout && echo three > /dev/fd/2'
  expect(await run('bash', { command, unsandboxed })).toEqual({ text: 'one\ntwo\ntwo\nthree', isError: false })
})

test.each([false, true])(
  'output streams, and Stop ends the whole process tree (unsandboxed: %s)',
  async (unsandboxed) => {
    const { run, answer, cwd } = await toolBench()
    const stop = new AbortController()
    answer('once')
    const command = '(while :; do echo >> beats; echo beat; sleep 0.02; done) & sleep 100'
    const { isError } = await run(
      'bash',
      { command, unsandboxed },
      { signal: stop.signal, onOutput: () => stop.abort() },
    )
    expect([isError, stop.signal.aborted]).toEqual([true, true])
    await sleep(100)
    const beats = readFileSync(join(cwd, 'beats'), 'utf8')
    await sleep(200)
    expect(readFileSync(join(cwd, 'beats'), 'utf8')).toBe(beats)
  },
)

test('a command ends at its time limit, which stands still while the user is asked', async () => {
  const { run, answer, context } = await toolBench()
  context.allowed = ['shell']
  const slow = await run('bash', { command: 'echo begun; sleep 100', timeout_seconds: 1 })
  expect(slow.text).toMatch(/^begun\n\[Ended after 1 seconds/)

  const server = await serve((_, response) => response.end('late'))
  answer(() => sleep(2200, { choice: 'once' } as const))
  expect((await run('bash', { command: `curl -s ${server.url}`, timeout_seconds: 2 })).text).toBe('late')
})

test('a process left in the background does not hold the command open', async () => {
  const { bash, cwd } = await toolBench()
  expect((await bash('(sleep 100; touch late) & echo done')).text).toMatch(/^done\n.*were ended/)
  expect(existsSync(join(cwd, 'late'))).toBe(false)
})

test('of 200 MB of output, the start and the end are kept', async () => {
  const { bash } = await toolBench()
  const { text } = await bash('echo first; yes 0123456789 | head -c 200000000; echo; echo last')
  expect(text).toMatch(/^first\n[\d\n]+\[\.\.\. \d{9} bytes left out \.\.\.\][\d\n]+last$/)
  expect(text.length).toBeLessThan(31_000)
})

test("the window's commands get the PATH of the user's login shell", async () => {
  const { bash, userHome } = await toolBench({ cwd: undefined, env: { SHELL: '/bin/bash' } })
  writeFiles(userHome, { '.bash_profile': 'echo Welcome; PATH=~/tools:$PATH', 'tools/greet': '#!/bin/sh\necho hello' })
  chmodSync(join(userHome, 'tools/greet'), 0o755)
  expect((await bash('greet')).text).toBe('hello')
})

test.each([false, true])(
  'a key exported in ~/.bashrc does not reach a command (unsandboxed: %s)',
  async (unsandboxed) => {
    const { run, answer, userHome } = await toolBench()
    writeFiles(userHome, { '.bashrc': 'export OPENAI_API_KEY=from-bashrc' })
    answer('once')
    expect((await run('bash', { command: 'echo "key=$OPENAI_API_KEY"', unsandboxed })).text).toBe('key=')
  },
)
