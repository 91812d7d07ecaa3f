import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

const skill = (name: string) => `---\nname: ${name}\ndescription: Does ${name}.\n---\nDo it.\n`

test('typing has the skills read, and sends nothing; one added before Enter is offered all the same', async () => {
  const { api, core, cwd, model } = await testApp({ watch: true })
  const { on } = core.events
  const root = join(cwd, '.agents/skills')
  writeFiles(root, Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`s${at}/SKILL.md`, skill(`s${at}`)])))
  const read = new Promise((resolve) => on('skills.indexing', ({ done, total }) => done === total && resolve(total)))
  const { id: chatId } = await api.chats.create({ cwd })
  await api.chats.saveDraft({ chatId, text: 'Hel' })
  expect(await read).toBe(40)
  expect(model.requests).toEqual([])

  await api.chats.context({ chatId })
  writeFiles(root, { 'late/SKILL.md': skill('late') })
  await api.chats.run({ chatId, text: 'Hello' })
  expect(JSON.stringify(model.requests[0].tools)).toContain('"late"')
})
