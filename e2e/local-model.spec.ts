import { execa } from 'execa'
import { startMockHub } from '../src/testing/mock-hub.ts'
import { toyModel } from '../src/testing/toy-model.ts'
import { expectReply, send } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a new user with no key downloads the recommended model from a mirror, and it answers', async ({
  launch,
  world,
}) => {
  const weights = toyModel({
    architecture: 'qwen35',
    after: { '\n': '</think>', '</think>': 'Hello from this computer.' },
  })
  const hub = await startMockHub({
    'unsloth/Qwen3.5-2B-GGUF': { 'Qwen3.5-2B-Q4_K_M.gguf': weights },
    'unsloth/Qwen3.5-4B-GGUF': { 'Qwen3.5-4B-Q4_K_M.gguf': weights },
  })
  hub.mishaps.push((response, rest) => response.write(rest.subarray(0, 100_000)))
  const unset = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, PRENTICE_MODEL: undefined }
  const { page } = await launch({ env: { ...unset, PRENTICE_LOCAL_THREADS: '1' } })
  try {
    await expect(page.getByRole('dialog').getByRole('button').first()).toContainText('Run on this computer')
    await page.getByRole('button', { name: 'Run on this computer' }).click()
    await expect(page.getByRole('radio', { name: /Recommended/ })).toBeChecked()
    await page.getByLabel('Download from').selectOption('Another mirror…')
    await page.getByLabel('Address').fill(hub.address)
    await page.keyboard.press('Enter')
    await expect(page.getByLabel('Download from')).toHaveValue(hub.address)
    await expectAccessible(page)
    expect(hub.requests).toEqual([])

    await page.getByRole('button', { name: /^Download \d/ }).click()
    await expect.poll(() => hub.mishaps).toEqual([])
    await expect(page.getByRole('progressbar')).toBeVisible()
    await page.getByRole('button', { name: 'Pause' }).click()
    await expect(page.getByText(/Paused · 100 kB of/)).toBeVisible()
    await page.getByRole('button', { name: 'Resume' }).click()
    await expect(page.getByRole('dialog')).toBeHidden()
    expect(hub.requests.at(-1)).toContain('bytes=100000-')
  } finally {
    hub.close()
  }

  await send(page, 'Hi')
  await expectReply(page, 'Hello from this computer.')
  expect(world.model.requests).toEqual([])

  // A toy fits Electron's allocator, but a real model does not.
  const engines = (await execa({ lines: true })`ps -A -ww -o args`).stdout.filter((line) =>
    line.includes('local-engine'),
  )
  expect(engines.find((line) => line.includes(world.root))).toMatch(/^\S*\/bin\/node /)
})
