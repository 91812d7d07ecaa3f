import { expect, test } from 'vitest'
import { namedIn } from './install.ts'
import { table } from './table.ts'

test('a table fits a terminal, wide characters included, and a pipe gets all of it', () => {
  const rows = [
    ['pdf', 'Fill in\nPDF forms.'],
    ['coffee', '手冲咖啡的配方。'],
  ]
  expect(table(rows, { columns: 17 })).toEqual(['pdf     Fill in …', 'coffee  手冲咖啡…'])
  expect(table(rows, {})).toEqual(['pdf     Fill in PDF forms.', 'coffee  手冲咖啡的配方。'])
})

test.each([
  ['1-2, 2', ['.', 'b']],
  ['3，pdf', ['c', 'pdf']],
  ['ALL', ['.', 'b', 'c']],
  ['0 2-9 3-1', ['0', '2-9', '3-1']],
])('the answer %s names %j', (answer, named) => {
  expect(namedIn(answer, [{ path: '' }, { path: 'b' }, { path: 'c' }])).toEqual(named)
})
