import { join } from 'node:path'
import { expect, test } from 'vitest'
import { nextRequest, skillText } from '../../../testing/skill-files.ts'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

const FILES_AND_SHELL = ['read_file', 'write_file', 'edit_file', 'search_files', 'bash', 'job_output', 'stop_job']

async function withSkill(more: string, body = 'Body.', files: Record<string, string> = {}) {
  const app = await testApp()
  const folder = join(app.cwd, 'skills/pdf')
  writeFiles(folder, { 'SKILL.md': skillText('pdf', 'Fills forms.', more, body), ...files })
  return { ...app, ...(await nextRequest(app.core)), folder }
}

test('selecting gives the instructions, the folder and its files', async () => {
  const { select, folder } = await withSkill('', 'Run it.', { 'scripts/fill.py': '', 'node_modules/x/y.js': '' })
  expect((await select('PDF')).text).toBe(
    `Skill folder: ${folder}\nIts files, which these instructions name by paths relative to it: scripts/fill.py\n\nRun it.`,
  )
  expect((await select('files')).text).toMatch(/^# Files/)
})

test.each([
  ['', 'Body.', FILES_AND_SHELL],
  ['', 'Use WebFetch.', [...FILES_AND_SHELL, 'fetch_url']],
  ['tools: Read, Grep', 'Body.', FILES_AND_SHELL],
  ['allowed-tools: Bash(git:*) WebFetch', 'Body.', [...FILES_AND_SHELL, 'fetch_url']],
  ['tools: [read_file]', 'Body.', ['read_file']],
  ['tools: [web, calculate]', 'Body.', ['fetch_url', 'web_search', 'calculate']],
])('a skill with “%s” and “%s” gets the right tools', async (more, body, expected) => {
  const { select, api } = await withSkill(more, body)
  expect((await select('pdf')).tools.map(({ name }) => name)).toEqual(expected)
  expect((await api.skills.get({ skill: 'pdf' })).tools.map(({ name }) => name)).toEqual(expected)
})

test('the model is told what another agent’s tools are called, and the owner what is missing', async () => {
  const more = 'tools: [Grep, Far MCP/teleport]\nmetadata: {requires: {bins: [no-such-program]}}'
  const { select, api } = await withSkill(more, 'Use the Read tool.')
  expect((await select('pdf')).text).toMatch(
    /Read = read_file, Grep = search_files\.\n.*do not exist here: Far MCP\/teleport/,
  )
  expect((await api.skills.get({ skill: 'pdf' })).problems).toMatchObject([
    { code: 'unknownTool', line: 4, text: 'Prentice has no tool named Far MCP/teleport.' },
    { code: 'missingProgram' },
  ])
})

test('placeholders are filled, and arguments stay text', async () => {
  const body = '${CLAUDE_SKILL_DIR}/a ${SKILL_DIR}/b {baseDir}/c: $ARGUMENTS, $ARGUMENTS[1], $1, @$1'
  const { load, folder } = await withSkill('', body)
  const { text } = await load('pdf', { by: 'user', args: '$& {baseDir}' })
  expect(text).toContain(`${folder}/a ${folder}/b ${folder}/c: $& {baseDir}, {baseDir}, $1, $&`)
  expect((await load('pdf', { by: 'model' })).text).not.toContain('$ARGUMENTS')
  expect((await load('files', { by: 'user', args: 'a.txt' })).text).toMatch(/Arguments: a\.txt$/)
})

test('who may start a skill', async () => {
  const { core, api, load, names } = await withSkill('disable-model-invocation: true\nuser-invocable: false')
  expect(names).not.toContain('pdf')
  await expect(load('pdf', { by: 'model' })).rejects.toThrow('Only the user may start')
  await expect(load('pdf', { by: 'user' })).rejects.toThrow('only the model may start')
  expect((await load('pdf', { by: 'state' })).name).toBe('pdf')
  await api.skills.setSwitch({ skill: 'pdf', switch: 'modelInvocable', on: true })
  expect((await (await nextRequest(core)).select('pdf')).name).toBe('pdf')
})

test('an unknown name gets the nearest ones, and a tool its provider', async () => {
  const { select, sourcesOf } = await withSkill('')
  await expect(select('form-filler')).rejects.toThrow('Call select_skill with an exact name. The nearest are: pdf')
  const providers = await Promise.all(['bash', 'calculate', 'update_agent', 'nothing'].map(sourcesOf))
  expect(providers.map(([source]) => source?.skill)).toEqual(['shell', 'calculator', 'update-agent', undefined])
})

test('untrusted code gives its instructions but no tools', async () => {
  const { select, api } = await withSkill('tools: [fill]', 'Call fill.', { 'index.ts': 'throw new Error("ran")' })
  expect(await select('pdf')).toMatchObject({ tools: [], text: expect.stringMatching(/trust[^]*Call fill\./) })
  expect((await api.skills.explain({ skill: 'pdf', request: 'fill a form' })).verdict).toBe('untrusted')
})

test('update-agent brings its tools and the current files', async () => {
  const { tools, text } = await (await withSkill('')).select('update-agent')
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['update_agent', 'rollback_agent']))
  expect(text).toContain('persona.md')
})
