import assert from 'node:assert/strict'
import { call, select } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

const CODE_SKILL = {
  'skills/doubler/SKILL.md': '---\nname: doubler\ndescription: Double a number.\n---\nCall double.\n',
  'skills/doubler/index.ts': "export default [{ name: 'double', execute: () => String(2 * 21) }]",
}

/** Each figure is a whole turn: a request, one call, and a second request. */
export async function* measureTools(megabytes: number, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model, cwd } = stage
  writeFiles(cwd, { ...CODE_SKILL, 'notes.txt': 'Some notes.' })
  await api.skills.trust({ skill: 'doubler', hash: (await api.skills.reviewCode({ skill: 'doubler' })).hash })
  assert((await api.tools.sandboxStatus({})).available, 'The sandbox is not available')
  const { id: chatId } = await api.chats.create({ cwd })
  model.queue(select('files'), select('shell'), select('doubler'))
  await api.chats.run({ chatId, text: 'Get ready.' })

  const turnWith = (tool: string, input: object, result: RegExp) => async (): Promise<void> => {
    model.queue(call(tool, input))
    const { messages } = await api.chats.run({ chatId, text: 'Go on.', allow: ['files', 'shell'] })
    assert.match(messages.find(({ role }) => role === 'tool')?.content ?? '', result)
  }
  const flood = `yes 'a line of output' | head -c ${megabytes * 1e6}; echo finished`
  yield await timing('A turn that reads a file', { runs }, turnWith('read_file', { path: 'notes.txt' }, /Some notes/))
  yield await timing('A turn with a sandboxed command', { runs }, turnWith('bash', { command: 'echo $((6*7))' }, /42/))
  yield await timing('A turn with a code skill’s call', { runs }, turnWith('double', {}, /42/))
  yield await timing(`A turn with ${megabytes} MB of output`, {}, turnWith('bash', { command: flood }, /finished/))
}
