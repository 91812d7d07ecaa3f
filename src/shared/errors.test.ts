import { expect, test } from 'vitest'
import { causeOf, fail } from './errors.ts'
import { phrase, say } from './i18n/phrase.ts'
import { createTranslator, speak } from './i18n/translator.ts'

test('a cause is told in the language of the phrase around it, unless it holds a secret', async () => {
  const chinese = createTranslator()
  await speak(chinese, 'zh')
  const error = fail('not-found', 'common.errors.noSuchFile', { path: 'hunter2' })
  const note = (cause: ReturnType<typeof causeOf>) => phrase('conversation.notes.skillGone', { name: 'tea', cause })

  const stored = JSON.parse(JSON.stringify(note(causeOf(error))))
  expect(stored.text).toContain('There is no file at hunter2.')
  expect(say(chinese, stored)).toBe('已移出技能 tea：找不到文件 hunter2。')
  expect(JSON.stringify(note(causeOf(error, (text) => text.replace('hunter2', '…'))))).not.toContain('hunter2')
})
