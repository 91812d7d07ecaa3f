// @vitest-environment happy-dom
import { act, cleanup, renderHook } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import { useQuery } from './use-query.ts'

const emit = vi.hoisted(() => {
  let hear: (event: object) => void
  Object.assign(window, { prentice: { onEvent: (listener: typeof hear) => (hear = listener) } })
  return (type: string) => hear({ type })
})
afterEach(cleanup)

/** A query whose requests the test answers, in any order. */
function query() {
  const asked: PromiseWithResolvers<string>[] = []
  function method(_input: string) {
    asked.push(Promise.withResolvers())
    return asked.at(-1)!.promise
  }
  const hook = renderHook((input) => useQuery(method, input, ['skills.changed']), { initialProps: 'a' })
  return { ...hook, asked, answer: (index: number, value: string) => act(async () => asked[index].resolve(value)) }
}

test('the last reply stays while a new input loads, and a late reply to an old input is dropped', async () => {
  const { result, rerender, answer } = query()
  await answer(0, 'A')
  rerender('b')
  rerender('c')
  expect(result.current).toMatchObject({ data: 'A', loading: true })
  await answer(2, 'C')
  await answer(1, 'B')
  expect(result.current).toMatchObject({ data: 'C', loading: false })
})

test('a burst of events during a request costs one more request, after it', async () => {
  const { result, asked, answer } = query()
  for (const type of ['skills.changed', 'system.changedElsewhere', 'skills.changed']) emit(type)
  expect(asked).toHaveLength(1)
  await answer(0, 'Stale')
  await answer(1, 'Fresh')
  emit('chats.changed')
  expect([result.current.data, asked.length]).toEqual(['Fresh', 2])
})

test('a failure is shown until a reload mends it', async () => {
  const { result, asked, answer } = query()
  await act(async () => asked[0].reject(new Error('No room')))
  expect(result.current).toMatchObject({ data: undefined, failure: { kind: 'failed' }, loading: false })
  act(result.current.reload)
  await answer(1, 'A')
  expect(result.current).toMatchObject({ data: 'A', failure: undefined })
})

test('nothing is asked once the screen is gone', async () => {
  const { unmount, asked, answer } = query()
  emit('skills.changed')
  unmount()
  await answer(0, 'A')
  emit('skills.changed')
  expect(asked).toHaveLength(1)
})
