import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openCore, testApp } from '../../testing/test-app.ts'

test('settings saved by a Windows editor are read, and unknown keys survive a save', async () => {
  const { core, api } = await testApp()
  writeFileSync(core.home.settings, '\ufeff{\r\n"theme": "Dark ",\r\n"fromTheFuture": "你好"\r\n}\r\n\r\n')
  await api.settings.update({ stepLimit: 7 })
  expect(JSON.parse(readFileSync(core.home.settings, 'utf8'))).toMatchObject({
    theme: 'dark',
    stepLimit: 7,
    fromTheFuture: '你好',
  })
})

test.each([
  ['{"theme": "dark",}', /cannot be read: .*position 17/],
  ['', /cannot be read/],
  ['{"stepLimit": "many"}', /stepLimit/],
  ['{"providers": [{"id": "a", "baseUrl": "example.com"}]}', /providers.0.baseUrl/],
  ['{"Theme": "dark"}', /Theme: .*“theme”/],
  ['{"providers": [{"id": "a", "baseUrl": "https://example.com", "apiKey": "sk-1"}]}', /apiKey: Keys are not kept/],
  ['{"step_limit": 5}', /step_limit: .*“stepLimit”/],
])('settings of %j are reported and left as they are', async (text, cause) => {
  const { core, api } = await testApp()
  writeFileSync(core.home.settings, text)
  await expect(api.settings.update({ theme: 'light' })).rejects.toThrow(cause)
  expect(readFileSync(core.home.settings, 'utf8')).toBe(text)
})

test("two processes keep each other's changes", async () => {
  const { api, world } = await testApp()
  await api.settings.get()
  await openCore(world).api.settings.update({ theme: 'dark' })
  expect(await api.settings.update({ stepLimit: 3 })).toMatchObject({ theme: 'dark', stepLimit: 3 })
})

test('without a keychain, secrets are in a file for the user alone, apart from provider keys', async () => {
  const { core, api, world, model } = await testApp()
  await api.settings.setSecret({ name: 'TOKEN', value: ' hunter2-and-more\n' })
  await core.secrets.providerKeys(model.url).set('mine', 'sk-provider-key')
  expect(await api.settings.secrets()).toMatchObject({ storage: 'file', names: ['TOKEN'] })
  expect(await openCore(world).core.secrets.get('TOKEN')).toBe('hunter2-and-more')
  expect(await core.secrets.get('mine')).toBeUndefined()
  if (process.platform !== 'win32') expect(statSync(core.home.secrets).mode & 0o777).toBe(0o600)
})

test('stored and environment secrets are hidden, and placeholders are not', async () => {
  const { core, world } = await testApp()
  await core.secrets.set('PASSWORD', 'pa"ss$&word')
  const env = { ...world.env, GITHUB_TOKEN: 'ghp_0123456789abcdef', OPENAI_API_KEY: 'ollama' }
  expect(openCore(world, { env }).core.secrets.redact('pa"ss$&word pa\\"ss$&word ghp_0123456789abcdef ollama')).toBe(
    '[redacted] [redacted] [redacted] ollama',
  )
})

test('a damaged key file is kept, and its error quotes none of it', async () => {
  const { core } = await testApp()
  const text = '{"named": [{"name": "A", "value": sk-precious}]}'
  writeFileSync(core.home.secrets, text)
  const error = await core.secrets.set('B', 'another').catch((thrown) => thrown)
  expect(error.message).toMatch(/secrets.json cannot be read/)
  expect(error.message).not.toContain('sk-')
  expect(readFileSync(core.home.secrets, 'utf8')).toBe(text)
})
