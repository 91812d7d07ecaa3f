import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp, testWorld } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

test('a new home has no problem in any area', async () => {
  const { stdout, exitCode } = await (await testWorld()).cli(['doctor', '--json'])
  const findings = JSON.parse(stdout).filter(({ area }: any) => area !== 'sandbox')
  expect(findings.map(({ area, status }: any) => `${area} ${status}`)).toEqual(
    ['settings', 'provider', 'database', 'agents', 'skills'].map((area) => `${area} ok`),
  )
  expect(exitCode).toBe(0)
})

test('damaged settings and a damaged database are each reported once', async () => {
  const world = await testWorld()
  writeFiles(world.home, { 'settings.json': '{', 'prentice.db': 'garbage '.repeat(1000) })
  const { stdout, exitCode } = await world.cli(['doctor'])
  expect(stdout.match(/^✗ \w+/gm)).toEqual(['✗ Settings', '✗ Database'])
  expect(stdout).toContain('Restore a backup')
  expect(exitCode).toBe(1)
})

test('a wrong key, a broken skill and a damaged agent each come with what to do', async () => {
  const { api, core, model, userHome, agentDir, world } = await testApp()
  model.key = 'another'
  writeFiles(userHome, { '.agents/skills/empty/SKILL.md': '' })
  expect(await api.system.doctor({ area: 'provider' })).toMatchObject([
    { status: 'problem', summary: { key: 'models.badKey' } },
  ])
  expect((await api.system.doctor({ area: 'skills' }))[2]).toMatchObject({
    subject: join(userHome, '.agents/skills/empty'),
    remedy: { text: expect.any(String) },
  })

  await core.close()
  rmSync(join(agentDir, '.git/objects'), { recursive: true })
  expect((await world.cli(['doctor'])).stdout).toMatch(/✗ Agents: .*\n.*Restore a backup/)
})

test('a context window that is only a guess is called one', async () => {
  const { stdout } = await (await testWorld()).cli(['doctor'], { env: { PRENTICE_CONTEXT_WINDOW: undefined } })
  expect(stdout).toMatch(/! Provider: .*unknown, so 32,768 tokens are assumed/)
})
