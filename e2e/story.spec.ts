import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { call, select, toolNames } from '../src/testing/model-server.ts'
import { answer, chooseFolder, composer, expectReply, send, toolRow, transcript } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

const NO_MODEL = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, PRENTICE_MODEL: undefined }
const FORMAL = 'Be formal and precise'

/** Gets to a control with Tab alone, as someone without a mouse must. */
async function tabTo(control: Locator, key = 'Tab') {
  await expect(control).toBeEnabled()
  for (let presses = 0; presses < 60; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return
    await control.page().keyboard.press(key)
  }
  throw new Error(`Tab never reaches ${String(control)}`)
}

async function activate(control: Locator, key?: string) {
  await tabTo(control, key)
  await control.page().keyboard.press('Enter')
}

test('by keyboard alone: set up, use a skill, change the agent, restart and roll back', async ({ launch, world }) => {
  const { model } = world
  const lastPrompt = () => model.requests.at(-1).messages[0].content
  let app = await launch({ env: NO_MODEL })
  let { page } = app
  async function ask(text: string, reply: string) {
    await page.keyboard.press('ControlOrMeta+l')
    await expect(composer(page)).toBeFocused()
    await page.keyboard.insertText(text)
    await page.keyboard.press('Enter')
    await expectReply(page, reply)
  }

  await test.step('set up', async () => {
    model.key = 'sk-story-0123456789'
    await activate(page.getByRole('button', { name: 'Other address…' }))
    await expect(page.getByLabel('Address', { exact: true })).toBeFocused()
    await page.keyboard.insertText(model.url)
    await tabTo(page.getByLabel('API key'))
    await page.keyboard.insertText(model.key)
    await page.keyboard.press('Enter')
    await activate(page.getByRole('button', { name: 'Test and save' }))
    await expect(page.getByRole('dialog')).toBeHidden()
    model.requests.length = 0
  })

  await test.step('use a code skill', async () => {
    model.queue(
      select('calculator'),
      call('calculate', { expression: '1234 * 5678' }),
      ({ messages }) => `That makes ${messages.at(-1).content}`,
    )
    await ask('What is 1234 times 5678?', '7006652')
    expect(model.requests.map(toolNames)).toEqual([
      ['select_skill'],
      ['select_skill', 'calculate'],
      ['select_skill', 'calculate'],
    ])
    await expect(toolRow(page, 'calculate')).toBeVisible()
  })

  await test.step('ask for a change, review it and apply it', async () => {
    const changes = [{ path: 'persona.md', old_text: 'Be clear, friendly and brief', new_text: FORMAL }]
    model.queue(
      select('update-agent'),
      call('update_agent', { intent: 'Speak more formally', impact: 'Replies become formal', changes }),
      'I have proposed it.',
    )
    await ask('Be more formal', 'I have proposed it.')
    expect(lastPrompt()).not.toContain(FORMAL)

    await activate(transcript(page).getByRole('button', { name: 'Review' }), 'Shift+Tab')
    const review = page.getByRole('dialog')
    for (const text of ['Speak more formally', 'Medium risk', 'formal and precise'])
      await expect(review).toContainText(text)
    await expectAccessible(page)
    await activate(review.getByRole('button', { name: 'Apply' }))
    await expect(transcript(page)).toContainText('Change applied')

    model.queue('Good day to you.')
    await ask('Hello', 'Good day to you.')
    expect(lastPrompt()).toContain(FORMAL)
  })

  await test.step('restart and roll back', async () => {
    await app.close()
    app = await launch({ env: NO_MODEL })
    page = app.page
    await expectReply(page, 'Good day to you.')

    await page.keyboard.press('ControlOrMeta+3')
    await tabTo(page.getByRole('radio', { name: 'Files' }))
    for (const tab of ['Memory', 'Waiting', 'History']) {
      await page.keyboard.press('ArrowRight')
      await expect(page.getByRole('radio', { name: tab })).toBeChecked()
    }
    await tabTo(page.getByRole('grid'))
    await page.keyboard.press('End')
    await activate(
      page
        .getByRole('row')
        .last()
        .getByRole('button', { name: /Roll back/ }),
    )
    await expect(page.getByRole('dialog')).toContainText('Speak more formally')
    await activate(page.getByRole('dialog').getByRole('button', { name: 'Roll back' }))
    await expect(page.getByRole('heading', { name: /^Roll back to “/ })).toBeVisible()

    model.queue('Hi again!')
    await ask('Hello once more', 'Hi again!')
    expect(lastPrompt()).not.toContain(FORMAL)
    expect(lastPrompt()).toContain('Be clear, friendly and brief')
  })

  expect(await world.git(['rev-list', '--count', 'HEAD'])).toBe('3')
  expect(await world.git(['status', '--porcelain'])).toBe('')
  expect(await world.git(['fsck', '--strict', '--no-dangling'])).toBe('')
})

test('a command asks first, and then writes in the working folder and nowhere else', async ({ launch, world }) => {
  const app = await launch()
  const outside = join(world.userHome, 'outside.txt')
  await chooseFolder(app, world.cwd)
  world.model.queue(
    select('shell'),
    call('bash', { command: `echo in > inside.txt; echo out > '${outside}'` }),
    'Ran it.',
  )
  await send(app.page, 'Write two files')
  await expect(toolRow(app.page, 'bash')).toBeVisible()
  expect(existsSync(join(world.cwd, 'inside.txt'))).toBe(false)

  await answer(app.page, 'Allow once')
  await expectReply(app.page, 'Ran it.')
  expect(readFileSync(join(world.cwd, 'inside.txt'), 'utf8')).toBe('in\n')
  // Windows has no sandbox: there the approval is all that stands in the way.
  expect(existsSync(outside)).toBe(process.platform === 'win32')
})
