import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import type { Entry } from '../library/entry.ts'
import { fill } from './placeholders.ts'

const PLUGIN = '/home/Ada O’Neil/a plugin'
const ARGS = 'app\'s `echo`;$(echo) --say="猫 \\ b"'

test.skipIf(process.platform === 'win32').each([
  ['printf [%s] $ARGUMENTS', "[app's][`echo`;$(echo)][--say=猫 \\ b]"],
  ['printf [%s] $2 x$1 $4', "[`echo`;$(echo)][xapp's]"],
  ["printf [%s] \"it's $ARGUMENTS\" '\\' '$1'", `[it's ${ARGS}][\\][app's]`],
  ['printf %s "$(printf [%s] $3 "$2")"', '[--say=猫 \\ b][`echo`;$(echo)]'],
  ["# It's $ARGUMENTS\nprintf [%s] $2", '[`echo`;$(echo)]'],
  ["cat <<'A'\n'$2\nA\ncat <<B\n$2\nB\nprintf [%s] $1", "'`echo`;$(echo)\n`echo`;$(echo)\n[app's]"],
  ['printf [%s] ${CLAUDE_PLUGIN_ROOT}/a "${CLAUDE_PLUGIN_ROOT}"', `[${PLUGIN}/a][${PLUGIN}]`],
])('arguments and folders stay text in the inline command %j', (script, printed) => {
  const template = { body: `\`\`\`!\n${script}\n\`\`\``, takesArguments: true, argumentNames: [] }
  const { commands } = fill(template, { folder: PLUGIN, plugin: PLUGIN } as Entry, { args: ARGS })
  expect(execFileSync('bash', ['-c', commands.join('\n')], { encoding: 'utf8' })).toBe(printed)
})
