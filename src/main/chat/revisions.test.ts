import { marked } from 'marked'
import { expect, test } from 'vitest'
import { agentOfVersion } from '../../shared/agent-of-version.ts'
import { testChat } from '../../testing/chat-bench.ts'
import { select } from '../../testing/model-server.ts'
import { contained } from './contained-markdown.ts'

test('an edit keeps the pin, and each branch shows its own context', async () => {
  const { say, turn, model, chats, chatId, messages } = await testChat()
  model.queue(select('files'), 'Read.')
  await say('First')
  const [{ id: messageId }] = await messages()
  await chats.pinMessage({ chatId, messageId, pinned: true })
  await turn(() => chats.edit({ chatId, messageId, text: 'Second' }))
  expect((await messages())[0]).toMatchObject({ content: 'Second', pinned: true })

  await chats.switchBranch({ chatId, messageId })
  const { context } = await chats.get({ chatId })
  expect(context?.skills).toEqual(['files'])
  expect(context).toEqual(await chats.context({ chatId }))
})

test('a reply is traced to the agent that wrote it, after the chat has changed agents', async () => {
  const { say, api, messages } = await testChat()
  await say('Hello')
  const other = await api.agents.create({ name: 'Other' })
  expect(await agentOfVersion(api, (await messages())[1].agentCommit, other.id)).toBe('default')

  await api.agents.delete({ agentId: other.id })
  await expect(agentOfVersion(api, other.commit, 'default')).rejects.toThrow('If its agent is in the trash')
})

test('in a Markdown export each message stays its own text, and a continued reply is one', async () => {
  const { say, turn, model, chats, chatId } = await testChat()
  await chats.update({ chatId, title: '<script>title' })
  model.queue({ content: '```sh\n# one\n', finish: 'length' }, '# two\n```')
  await say('<script>alert(1)')
  await turn(() => chats.resume({ chatId }))
  await say('~~~~\nopen')
  const html = await marked.parse((await chats.export({ chatId, format: 'markdown' })).text)
  expect(html.match(/<h2>/g)).toHaveLength(4)
  expect(html).toContain('# one\n# two')
  expect(html).not.toContain('<script')
})

test.each([
  ['`<b>` and <i>, <https://a.example> or a < b', '`<b>` and &lt;i>, <https://a.example> or a < b'],
  ['<!-- open\n\n```html\n<p>', '&lt;!-- open\n\n```html\n<p>\n```'],
  ['    <indented>\n\n- <b>\n  ```\n  <p>\n  ```', '    <indented>\n\n- &lt;b>\n  ```\n  <p>\n  ```'],
  ['- `\n- <script> `', undefined],
])('only the HTML of %j is escaped', (markdown, expected) => {
  expect(contained(markdown)).toBe(expected)
})
