import { execa } from 'execa'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testWorld } from '../../../testing/test-app.ts'
import { coversCommand, plainWordsOf, ruleFor } from './command-rules.ts'

test.each(['git status', ' git  status -s\n', `git "status" 'a; b' 说明.md`, 'git status src/*.ts'])(
  'the rule for git status covers %j',
  (command) => expect(coversCommand('git status ...', command)).toBe(true),
)

test.each(
  [
    ['; id', ' && id', ' || id', ' | sh', ' &', '\nid', '\rid', ' # a\nid', ' > a', ' < a', ' <<< a'],
    [' $(id)', ' "$(id)"', ' `id`', ' <(id)', ' $HOME', ' ${a:-$(id)}', ' $((1))', " $'\\n'", ' {a,b}'],
    [' [$(id)]', " 'open", 'x', ' )'],
  ].flat(),
)('it does not cover git status followed by %j', (rest) => {
  expect(coversCommand('git status ...', `git status${rest}`)).toBe(false)
})

test.each(['A=1 git status', 'git -c a=b status', './git status', '(git status)', '! git status', 'time git status'])(
  'nor %j',
  (command) => expect(coversCommand('git status ...', command)).toBe(false),
)

test('"Always" widens only a known subcommand', () => {
  expect(['git log -3', 'npm test', 'npm run build', 'rm *', 'git log | head'].map(ruleFor)).toEqual([
    'git log ...',
    'npm test ...',
    'npm run build',
    'rm *',
    'git log | head',
  ])
  expect(coversCommand('rm *', 'rm -r src')).toBe(false)
})

test('whatever is judged plain, bash itself runs as one command with those words', async () => {
  const marks = [
    ...' \t\n\\\'"`$(){}[]<>|&;#!*?=,@+-'.split(''),
    '$(',
    '${',
    '$[',
    '<<',
    '&&',
    "$'",
    '\u00a0',
    '\r',
    ' a',
    'a',
    '好',
  ]
  const command = fc.array(fc.constantFrom(...marks), { maxLength: 10 }).map((parts) => `show ${parts.join('')}`)
  const plain = fc.sample(command, { seed: 6, numRuns: 20_000 }).filter((text) => plainWordsOf(text))
  expect(plain.length).toBeGreaterThan(1000)

  // With no PATH and an empty folder, anything but one call of `show` can only print an error.
  const script = `PATH=; show() { printf '%s\\1' show "$@"; }; while IFS= read -rd '' line; do eval "$line" 2>&1; printf '\\0'; done`
  const input = plain.map((text) => `${text}\0`).join('')
  const { stdout } = await execa('bash', ['-c', script], { input, cwd: (await testWorld()).cwd })
  const ran = stdout.split('\0')
  expect(plain.filter((text, index) => ran[index] !== `${plainWordsOf(text)?.join('\x01')}\x01`)).toEqual([])
})
