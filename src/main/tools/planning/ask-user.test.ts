import { expect, test } from 'vitest'
import { faultIn, testChat } from '../../../testing/chat-bench.ts'
import { call } from '../../../testing/model-server.ts'

const QUESTIONS = [
  { question: 'Which database?', header: 'DB', options: [{ label: 'SQLite', description: 'One file' }, 'Postgres'] },
  { question: 'Which extras?', options: ['Auth', 'Search'], multiSelect: 'true' },
  { question: 'Its name?' },
]

test('questions wait as a form, which refuses a value that does not fit and stays open', async () => {
  const { model, chats, chatId, next, turn, messages } = await testChat()
  model.queue(call('AskUserQuestion', { questions: QUESTIONS }))
  const asked = next('chats.turn', (event) => event.turn.form)
  await chats.send({ chatId, text: 'Build it' })
  const { id: formId, fields } = (await asked).turn.form
  expect(fields).toMatchObject([
    { options: [{ value: 'SQLite', description: 'One file' }, { value: 'Postgres' }], other: true },
    { multiple: true },
    { kind: 'text' },
  ])
  const answer = (values: any) => chats.answerForm({ chatId, formId, answer: { action: 'accept', values } })
  await expect(answer({ 0: ['SQLite', 'Postgres'] })).rejects.toThrow('“Which database?” takes one of its choices.')
  expect((await chats.get({ chatId })).activity).toBe('asking')

  await turn(() => answer({ 0: 'DuckDB', 1: ['Auth', 'Search'] }))
  expect((await messages()).at(-2).content).toBe(
    'Which database?\nThe user answered: DuckDB\n\nWhich extras?\nThe user answered: Auth; Search\n\nIts name?\nThe user answered: (nothing)',
  )
})

test('with nobody there the model goes on, and Stop takes a form back', async () => {
  const { model, chats, chatId, next, say, sent, lastRequest } = await testChat()
  const ask = call('ask_user', { question: 'Tea?', options: ['Yes', 'No'] })
  model.queue(ask, 'Assumed tea.', ask)
  await say('Drink')
  expect(sent()).toContain('Nobody is there to answer')

  await Promise.all([next('chats.turn', ({ turn }) => turn.form), chats.send({ chatId, text: 'Again' })])
  await chats.stop({ chatId })
  await say('Well?')
  expect(faultIn(lastRequest())).toBeUndefined()
})
