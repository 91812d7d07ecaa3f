import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mcpBench } from '../../../../testing/mcp-bench.ts'
import { writeFiles } from '../../../../testing/world.ts'
import { zipFiles } from '../../../sources/zip.ts'

test('no token is in a backup or the log, even one that was written into a file or an error', async () => {
  const { api, core, host, toolsOf, root } = await mcpBench()
  const { state } = await host({ 'tools/list': () => ({ tools: [] }) }, { oauth: true })
  const server = { agentId: 'default', name: 'notes' }
  await fetch((await api.tools.startMcpSignIn(server)).link)
  await api.tools.awaitMcpSignIn(server)
  state.accessTokens.clear()
  await toolsOf('notes')
  expect(state.issued).toHaveLength(4)
  const said = `Tokens: ${state.issued.join(' ')}`
  writeFiles(core.home.root, { 'workspaces/chat/notes.txt': said })
  core.log.error('A call failed', new Error(said))

  const { file } = await api.system.backup({ file: join(root, 'backup.zip') })
  let backup = ''
  for await (const { read } of zipFiles(file, readFileSync(file))) backup += Buffer.from(await read()).toString()
  const log = readdirSync(core.home.logs).map((name) => readFileSync(join(core.home.logs, name), 'utf8'))
  for (const text of [backup, log.join()]) {
    expect(text).toContain('Tokens: [redacted]')
    expect(state.issued.filter((token) => text.includes(token))).toEqual([])
  }
})
