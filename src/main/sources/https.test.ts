import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeCertificate } from '../../testing/certificate.ts'
import { commitFiles, startGitServer } from '../../testing/git-server.ts'
import { skillText } from '../../testing/skill-files.ts'
import { testApp } from '../../testing/test-app.ts'

test('over HTTPS, an unknown certificate is refused by name, and the CLI can be told to trust it', async () => {
  const { api, world, root, home, cli } = await testApp()
  const certificate = await makeCertificate(join(root, 'company'))
  const server = await startGitServer(root, { certificate, login: 'ada:secret' })
  onTestFinished(server.close)
  const files = { 'persona.md': '## L0\nYou are Ada.\n', 'skills/茶/SKILL.md': skillText('tea') }
  await commitFiles(world, 'ada', { ...files, 'agent.json': '{"name": "Ada"}' })
  const source = `${server.url.replace('//', '//ada:secret@')}/ada`

  const refusal = /^The certificate of 127.0.0.1:\d+ is not trusted \(.*unable to verify the first certificate\)/
  await expect(api.skills.previewInstall({ source })).rejects.toThrow(refusal)
  await expect(api.skills.previewInstall({ source: `${source}.zip` })).rejects.toThrow(refusal)
  await expect(api.evidence.previewImport({ source })).rejects.toThrow(refusal)
  await expect(api.models.list({ provider: { baseUrl: `${server.url}/v1` } })).rejects.toThrow(refusal)

  const env = { NODE_EXTRA_CA_CERTS: certificate.authority }
  expect(await cli(['skills', 'install', source, '--yes'], { env })).toMatchObject({ exitCode: 0 })
  expect(await cli(['agent', 'import', source, '--yes'], { env })).toMatchObject({ exitCode: 0 })
  expect(await api.agents.files({})).toContain('skills/tea/SKILL.md')
  expect(readFileSync(join(home, 'agents/ada/persona.md'), 'utf8')).toBe(files['persona.md'])
})
