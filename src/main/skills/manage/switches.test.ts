import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testChat } from '../../../testing/chat-bench.ts'
import { skillText } from '../../../testing/skill-files.ts'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

const deploy = (owner) => ({ [`${owner}/deploy/SKILL.md`]: skillText('deploy', 'd', '', `The ${owner} way.`) })
const statuses = async (api) =>
  (await api.skills.list({}))
    .filter(({ name }) => name.endsWith('deploy'))
    .map(({ name, status }) => `${name} ${status}`)
const apply = (api, { id, hash }) => api.agents.apply({ id, hash, confirmHighRisk: true })
const lists = async (core) => (await core.agents.current('default')).config.skills

test('a switch stays with its skill when another takes the name', async () => {
  const { api, userHome, cwd } = await testApp()
  const root = join(userHome, '.claude/skills')
  writeFiles(root, deploy('zeta'))
  await api.skills.setSwitch({ skill: 'deploy', switch: 'enabled', on: false })
  writeFiles(root, deploy('acme'))
  expect(await statuses(api)).toEqual(['deploy ready', 'zeta:deploy disabled'])
  await api.skills.setSwitch({ skill: 'zeta:deploy', switch: 'enabled', on: true })
  await api.skills.setSwitch({ skill: 'deploy', switch: 'enabled', on: false })
  expect(await statuses(api)).toEqual(['deploy disabled', 'zeta:deploy ready'])
  writeFiles(join(cwd, 'skills'), deploy('local'))
  expect((await statuses(api))[0]).toBe('deploy ready')
})

test('a chat preloads the skill that was switched on, whatever it is called now', async () => {
  const { api, userHome, say, model } = await testChat()
  const root = join(userHome, '.claude/skills')
  writeFiles(root, deploy('zeta'))
  await api.skills.setSwitch({ skill: 'deploy', switch: 'preloaded', on: true })
  writeFiles(root, deploy('acme'))
  await say('Hello')
  const sent = JSON.stringify(model.requests.at(-1).messages)
  expect([sent.includes('The zeta way'), sent.includes('The acme way')]).toEqual([true, false])
})

test('a name in agent.json stands for whichever skill holds it, until it is switched back', async () => {
  const { core, api, cwd } = await testApp()
  const content = JSON.stringify({ skills: { disabled: ['Deploy'] } })
  await apply(api, await api.agents.propose({ changes: [{ path: 'agent.json', content }] }))
  writeFiles(join(cwd, 'skills'), deploy('zeta'))
  expect(await statuses(api)).toEqual(['deploy disabled'])
  await api.skills.setSwitch({ skill: 'deploy', switch: 'enabled', on: true })
  expect((await lists(core)).disabled).toEqual([])
})

test('switches go with an uninstalled skill, come back with an undo, and do not pass to a new one', async () => {
  const { core, api } = await testApp()
  const create = async (name) =>
    apply(api, (await api.skills.create({ name, description: 'Deploys.', scope: 'agent' })).proposal)
  for (const skill of ['deploy', 'deploy-two']) {
    await create(skill)
    await api.skills.setSwitch({ skill, switch: 'enabled', on: false })
  }
  await api.skills.setSwitch({ skill: 'deploy', switch: 'pinned', on: true })
  const { commit } = await core.agents.current('default')
  const removal = await api.skills.uninstall({ skill: 'deploy' })
  await apply(api, removal)
  expect(await lists(core)).toMatchObject({ disabled: ['agent/deploy-two'], pinned: [] })

  await apply(api, await api.agents.rollback({ commit }))
  expect(await statuses(api)).toEqual(['deploy disabled'])
  await apply(api, await api.agents.propose({ changes: [{ path: 'skills/deploy/SKILL.md', delete: true }] }))
  await create('deploy')
  expect(await statuses(api)).toEqual(['deploy ready'])
})
