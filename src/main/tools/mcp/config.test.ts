import { expect, test } from 'vitest'
import { parseMcpConfig, parsePasted } from './config.ts'
import { toolNameOf } from './server-tools.ts'
import { planAddition } from './servers.ts'

const fileOf = (server: object) => JSON.stringify({ mcpServers: { a: server } })

test.each([
  '\uFEFF{"mcpServers": {"a": {"command": "x", "autoApprove": ["all"]}}, "theme": "dark"}\r\n',
  '```json\n{"servers": {"a": {"command": "x"}}, "inputs": []}\n```',
  '{"a": {"command": "x"}}',
  '"a": {"command": "x"},',
  '// Add this\n"a": {"command": "x", /* or y */ }, // done',
  '"mcpServers": {"a": {"command": "x"}}',
])('takes the pasted %j', (text) => expect(parsePasted(text)).toEqual({ a: { command: 'x' } }))

test.each([
  { command: 'x', env: { GITHUB_PERSONAL_ACCESS_TOKEN: 's3cret' } },
  { command: 'x', env: { DATABASE: 'postgres://me:s3cret@db/app' } },
  { command: 'x', env: { ANYTHING: 'sk-s3cret0123456789abcdef' } },
  { command: 'x', env: { HEADERS: '{"Authorization": "Bearer s3cret"}' } },
  { command: 'x', env: { MYSQL_PWD: 's3cret' } },
  { command: 'x', env: { DB_PASS: 1234 } },
  { command: 'x', env: { OPENAPI_MCP_HEADERS: '{"Version": "1", "X-Api-Key": "s3cret"}' } },
  { command: 'x', args: ['--config', '{"dbPass":"s3cret"}'] },
  { command: 'x', args: ['--api-key', 's3cret'] },
  { command: 'x', args: ['--access-token=s3cret'] },
  { command: 'x', args: ['-e', 'API_KEY=s3cret'] },
  { command: 'x', args: ['--header', 'Authorization: Bearer s3cret'] },
  { url: 'https://example.com/mcp?apiKey=s3cret' },
  { url: 'https://example.com/s/s3cret0123456789abcdef0123456789ab/mcp' },
  { url: 'https://example.com', headers: { 'X-Api-Key': 's3cret' } },
  { url: 'https://example.com', headers: { Authorization: 'Bearer ${TOKEN:-s3cret}' } },
])('refuses the secret in %j without repeating it', (server) => {
  expect(() => parseMcpConfig(fileOf(server))).toThrow(/^(?!.*s3cret).*secret written out/)
})

test('a pasted key goes to the key store whatever its name, and ids and names stay', () => {
  const key = '9f8e7d6c5b4a39281706f5e4d3c2b1a0'
  const env = { TENANT_ID: 'a1b2c3d4e5f6a7b8c9', MODEL: 'Qwen3-235B-A22B-Instruct', DATA: '/srv/a1b2c3d4e5f6a7b8c9' }
  const added = parsePasted(fileOf({ command: 'x', env: { ...env, AMAP: key } }))
  const { content, secrets } = planAddition({ secrets: { names: () => [] } as never }, 'default', '', added)
  expect([JSON.parse(content).mcpServers.a.env, [...secrets.values()]]).toEqual([{ ...env, AMAP: '${AMAP}' }, [key]])
})

test('placeholders, paths and switches are not secrets', () => {
  const env = {
    API_KEY: '${API_KEY}',
    GOOGLE_APPLICATION_CREDENTIALS: '~/keys/a.json',
    USE_AUTH: true,
    AUTH_METHOD: 'password',
    MAX_TOKENS: 9,
  }
  expect(
    parseMcpConfig(
      fileOf({ command: 'x', args: ['--no-auth', 'serve', '--auth-type', 'token', '{"apiKey": "${KEY}"}'], env }),
    ),
  ).toHaveLength(1)
})

test.each([
  ['{"servers": {}}', 'servers'],
  [fileOf({ args: [] }), 'either a command or a url'],
  [fileOf({ url: 'file:///a' }), 'http or https'],
  ['{"mcpServers": {"a": {"env": {"KEY": s3cret}}}}', /^(?!.*s3cret).*not valid/s],
])('names what is wrong with %j', (text, cause) => expect(() => parseMcpConfig(text)).toThrow(cause))

test('tool names suit every provider and stay apart', () => {
  const pairs = [
    ['notes', 'add'],
    ['笔记', 'add'],
    ['日历', 'add'],
    ['a', 'b__c'],
    ['a__b', 'c'],
    ['a', 'x'.repeat(90)],
  ] as const
  const names = pairs.map(([server, tool]) => toolNameOf(server, tool))
  expect(names[0]).toBe('notes__add')
  expect(new Set(names.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(pairs.length)
})
