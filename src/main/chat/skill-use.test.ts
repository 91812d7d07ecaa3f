import { expect, test } from 'vitest'
import { skillFile, testChat } from '../../testing/chat-bench.ts'
import { call, select } from '../../testing/model-server.ts'

test.each([
  ['/use error handling in Go', 'Handle in Go.'],
  ['/Error Handling in Go', 'Handle in Go.'],
  ['/use error handlings', 'Explain handlings.'],
])('%s finds the longest name that starts the line', async (line, instructions) => {
  const files = {
    'skills/error/SKILL.md': skillFile('error', 'Explain $ARGUMENTS.'),
    'skills/handling/SKILL.md': skillFile('Error Handling', 'Handle $ARGUMENTS.'),
  }
  const { say, sent } = await testChat({ files })
  await say(line)
  expect(sent().match(/(Handle|Explain) [\w ]+\./g)).toEqual([instructions])
})

test('a call to the tool of an untrusted skill is not invited to try again', async () => {
  const files = { 'skills/greet/SKILL.md': skillFile('greet', 'Greet.', 'tools: [hello]'), 'skills/greet/index.js': '' }
  const { say, model, lastRequest } = await testChat({ files })
  model.queue(select('greet'), call('hello', {}))
  await say('Hello')
  expect(lastRequest().messages.at(-1).content).toMatch(/hello is not available.*Tell the user/)
})
