import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../../testing/test-app.ts'

test('the log holds no secret, known or merely shaped like one, and no forged line', async () => {
  const { core, env } = await testApp()
  await core.secrets.set('TOKEN', 'a-named-secret')
  core.log.error('Failed\n2030-01-01 info forged', new Error(`${env.OPENAI_API_KEY} a-named-secret`))
  core.log.info('Authorization: Bearer unknown.token https://me:hunter2@example.com/?api_key=abc123&page=2')
  const log = readFileSync(join(core.home.logs, 'prentice.log'), 'utf8')
  expect(log).not.toMatch(/sk-scripted|a-named-secret|unknown\.token|hunter2|abc123/)
  expect(log).toContain('example.com/?api_key=[redacted]&page=2')
  expect(log.match(/^\d{4}-/gm)).toHaveLength(2)
})

test('the log rotates, keeping one older file', async () => {
  const { core } = await testApp()
  for (let line = 0; line < 400; line++) core.log.info(`line ${line} ${'x'.repeat(50_000)}`)
  expect(readdirSync(core.home.logs)).toEqual(['prentice.1.log', 'prentice.log'])
  expect(statSync(join(core.home.logs, 'prentice.1.log')).size).toBeLessThan(2.2e6)
  expect(readFileSync(join(core.home.logs, 'prentice.log'), 'utf8')).toContain('line 399')
})
