// @vitest-environment happy-dom
import { cleanup, fireEvent, render, screen, waitFor } from '@testing-library/react'
import type { ReactNode } from 'react'
import { I18nextProvider } from 'react-i18next'
import { afterEach, expect, test, vi } from 'vitest'
import { translator } from '../lib/language.ts'
import { askChoice, confirm } from './ask.tsx'
import { Button } from './button.tsx'
import { OpenDialogs } from './dialogs.tsx'

// The bridge exists only in the window.
vi.mock('../lib/api.ts', () => ({}))
afterEach(cleanup)

const show = (element: ReactNode) => render(<I18nextProvider i18n={translator}>{element}</I18nextProvider>)

test.each([
  ['Keep', false],
  ['Cancel', undefined],
  ['Close', undefined],
])('a choice starts on Cancel, and %s answers %s', async (name, expected) => {
  const answer = askChoice({ title: 'Put back?', body: '', choices: [{ label: 'Keep', value: false }] })
  show(<OpenDialogs />)
  await waitFor(() => expect(document.activeElement?.textContent).toBe('Cancel'))
  fireEvent.click(screen.getByRole('button', { name }))
  expect(await answer).toBe(expected)
})

test.each([
  ['Remove', true],
  ['Cancel', false],
])('%s answers a confirmation with %s', async (name, expected) => {
  const answer = confirm({ title: 'Remove it?', body: '', action: 'Remove' })
  show(<OpenDialogs />)
  fireEvent.click(await screen.findByRole('button', { name }))
  expect(await answer).toBe(expected)
})

test.each([
  [false, [0, 1]],
  [true, [0, 1, 2]],
])('a button takes the second half of a double click only if it is repeatable: %s', (repeatable, expected) => {
  const taken: number[] = []
  show(<Button repeatable={repeatable} onClick={({ detail }) => taken.push(detail)} />)
  for (const detail of [0, 1, 2]) fireEvent.click(screen.getByRole('button'), { detail })
  expect(taken).toEqual(expected)
})
