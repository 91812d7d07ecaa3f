import { expect, test } from 'vitest'
import { rowIndexOf, rowsOf } from './rows.ts'

const user = (id: number): any => ({ id, role: 'user', content: 'Hello' })
const note = (id: number): any => ({ id, role: 'system', kind: 'output', content: '' })
const result = (id: number, toolCallId: string): any => ({ id, role: 'tool', toolCallId, toolName: 'bash' })
const reply = (id: number, content: string, calls: string[] = []): any => ({
  id,
  role: 'assistant',
  content,
  toolCalls: calls.map((call) => ({ id: call, name: 'bash', arguments: '{}' })),
})
const idle = { open: false, streaming: false }
const kinds = (...given: Parameters<typeof rowsOf>) => rowsOf(...given).map(({ kind }) => kind)

test('each call is one row with its result, and an answer has one row of actions', () => {
  const first = { ...reply(2, '', ['a', 'b']), branches: [2, 9] }
  const rows = rowsOf([user(1), first, result(3, 'b'), result(4, 'a'), reply(5, 'Done'), note(6)], idle)
  expect(rows).toMatchObject([
    { kind: 'user' },
    { kind: 'call', message: { id: 4 } },
    { kind: 'call', message: { id: 3 } },
    { kind: 'reply' },
    { kind: 'actions', reply: { id: 5 }, fork: { id: 2 } },
    { kind: 'note' },
  ])
  expect(rowIndexOf(rows, 3)).toBe(2)
})

test('an answer that is still at work has no actions, and one that was stopped has', () => {
  const messages = [user(1), reply(2, '', ['a']), result(3, 'a')]
  expect(kinds(messages, { open: true, streaming: true })).toEqual(['user', 'call', 'reply'])
  expect(kinds(messages, idle)).toEqual(['user', 'call', 'actions'])
})

test('a continued reply is one row, also while it is written', () => {
  const cut = { ...reply(2, '```sh\n'), incomplete: 'stopped' }
  const asked = [user(1), cut, { ...note(3), kind: 'event', phrase: { key: 'conversation.notes.goOn' } }]
  const { key } = rowsOf([user(1), cut], idle)[1]!
  expect(rowsOf(asked, { open: true, streaming: true }).slice(1)).toEqual([{ key, kind: 'reply', earlier: [cut] }])
  expect(rowsOf([...asked, reply(4, '# two')], idle).slice(1)).toMatchObject([
    { key, earlier: [cut], message: { id: 4 } },
    { kind: 'actions', parts: [{ id: 2 }, { id: 4 }] },
  ])
})

test('a result whose call is on an earlier page still shows', () => {
  expect(rowsOf([result(3, 'a')], idle)).toMatchObject([{ kind: 'call', call: { name: 'bash' } }])
})

test('what the model is told of a proposal has no row', () => {
  expect(kinds([user(1), { ...note(2), kind: 'event', proposalId: 'p1' }], idle)).toEqual(['user'])
})

test('a reply keeps its row when it is stored', () => {
  const streamed = rowsOf([user(1)], { open: true, streaming: true })
  expect(rowsOf([user(1), reply(7, 'Hi')], idle)[1]?.key).toBe(streamed[1]?.key)
})
