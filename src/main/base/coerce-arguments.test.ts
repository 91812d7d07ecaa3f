import { expect, test } from 'vitest'
import { coerceArguments } from './coerce-arguments.ts'

const change = { type: 'object', properties: { path: { type: 'string' }, delete: { type: 'boolean' } } }
const schema = {
  type: 'object',
  $defs: { change, loop: { $ref: '#/$defs/loop' } },
  required: ['path', 'old_text'],
  properties: {
    path: { type: 'string' },
    old_text: { type: 'string' },
    count: { type: 'integer' },
    force: { type: 'boolean' },
    limit: { anyOf: [{ type: 'number' }, { type: 'null' }] },
    either: { type: ['string', 'number'] },
    unit: { type: 'string', enum: ['Metric', 'Imperial'] },
    tags: { type: 'array', items: { type: 'string' } },
    changes: { type: 'array', items: { $ref: '#/$defs/change' } },
    scores: { type: 'object', additionalProperties: { type: 'number' } },
    loop: { $ref: '#/$defs/loop' },
  },
}

test.each([
  [
    { count: ' 5 ', force: 'False', limit: '2.5', path: 2024 },
    { count: 5, force: false, limit: 2.5, path: '2024' },
  ],
  [{ changes: '[{"path":"a","delete":"true"}]' }, { changes: [{ path: 'a', delete: true }] }],
  [{ changes: { path: 'a' } }, { changes: [{ path: 'a' }] }],
  [{ changes: '{"path":"a"}' }, { changes: [{ path: 'a' }] }],
  [
    { tags: 'one, two', scores: '{"a":"1"}' },
    { tags: ['one, two'], scores: { a: 1 } },
  ],
  [{ count: null, force: '', tags: 'null', unit: 'metric' }, { unit: 'Metric' }],
  [
    { file_path: 'a', oldText: 'b' },
    { path: 'a', old_text: 'b' },
  ],
  ['{"count":"1"}', { count: 1 }],
])('%j is plain enough', (given, meant) => {
  expect(coerceArguments(given, schema)).toEqual(meant)
})

test.each([
  { path: '[1]', old_text: '', either: '5', limit: null, loop: '1' },
  { path: null, old_text: { a: 1 } },
  { count: 'five', force: 'maybe', unit: 'nautical' },
  { count: '007', limit: '12345678901234567890', force: 1 },
  { tags: '["cut off', changes: 'all of them' },
  { source_path: 'a', target_path: 'b', mode: 'append' },
])('%j stays as it is', (given) => {
  expect(coerceArguments(given, schema)).toEqual(given)
})
