import { expect, test } from 'vitest'
import type { FormField } from '../../shared/contract/forms.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import { createTerminal } from '../terminal.ts'
import { askForm } from './forms.ts'

const options = [{ value: 'red' }, { value: 'g', label: 'Sea green' }]

test.each<[object, string[], unknown]>([
  [{ kind: 'choice', options }, ['7', 'blue', 'sea GREEN'], 'g'],
  [{ kind: 'choice', options, other: true }, ['1 but darker'], '1 but darker'],
  [{ kind: 'choice', options, multiple: true }, ['２，1, 2'], ['g', 'red']],
  [{ kind: 'choice', options, multiple: true, max: 1 }, ['1,2', '1'], ['red']],
  [{ kind: 'number', integer: true, min: 0 }, ['many', '1.5', '-1', '0'], 0],
  [{ kind: 'boolean', default: true }, ['maybe', 'n'], false],
  [{ kind: 'text', format: 'email', default: 'a@example.com' }, ['nobody', ''], 'a@example.com'],
  [{ kind: 'text', required: true }, [''], undefined],
])('a field %j answered with %j', async (field, typed, value) => {
  const terminal = { ...createTerminal({ json: false }), notice() {}, ask: async () => typed.shift() ?? '' }
  const fields = [{ name: 'it', label: 'It', ...field } as FormField]
  expect(await askForm(terminal, { title: phrase('forms.title'), fields })).toEqual(
    value === undefined ? { action: 'decline' } : { action: 'accept', values: { it: value } },
  )
  expect(typed).toEqual([])
})
