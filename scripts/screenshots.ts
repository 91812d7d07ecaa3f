// Takes the pictures of the README and the manual from the real app. The model's words are scripted; everything else really runs.
import { launchApp, type RunningApp } from '../e2e/support/launch.ts'
import prepare from '../e2e/support/prepare.ts'
import { button, choose, dialog } from '../e2e/support/review.ts'
import { createWorld, type World } from '../src/testing/world.ts'
import { ensureDisplay } from './machine/display.ts'
import { runScript } from './run-script.ts'
import { firstHour } from './screenshots/first-hour.ts'
import { shoot } from './screenshots/shoot.ts'
import { CHINESE, ENGLISH, type Story, TRIAL } from './screenshots/stories.ts'
import { stage } from './screenshots/stage.ts'

const SIZE = [1200, 760] as const

/** Opens the window on the story's last chat, with its proposal waiting. */
async function visit(story: Story, look: (app: RunningApp, world: World) => Promise<void>): Promise<void> {
  const world = await createWorld()
  let app: RunningApp | undefined
  try {
    await stage(world, story)
    app = await launchApp(world, { locale: story.locale })
    await app.resize(...SIZE)
    await app.page.getByText(story.chat.title).first().click()
    await app.page.getByText(story.chat.proposed).waitFor()
    await app.page.getByText('persona.md').waitFor()
    await look(app, world)
  } finally {
    await app?.close()
    world.destroy()
  }
}

async function tour({ page }: RunningApp, world: World): Promise<void> {
  await shoot(page, world, 'chat.png')

  const { old_text: oldRule } = ENGLISH.chat.change
  world.model.script = ({ messages }) => (messages[0].content.includes(oldRule) ? TRIAL.before : TRIAL.after)
  await button(page, 'Review').click()
  await choose(page, 'Try it')
  await page.getByRole('textbox', { name: 'Request to try' }).fill(TRIAL.request)
  await button(page, 'Try').click()
  for (const side of ['As it is now', 'With this change']) {
    await page.getByRole('region', { name: side }).getByText('tokens').waitFor()
  }
  await shoot(page, world, 'review.png')
  await button(page, 'Apply').click()
  await dialog(page).waitFor({ state: 'hidden' })

  await button(page, 'Skills').click()
  await page.getByText('weather', { exact: true }).click()
  await page.getByRole('heading', { name: 'Weather', exact: true }).waitFor()
  await shoot(page, world, 'skills.png')

  await button(page, 'Agent').click()
  await choose(page, 'History')
  await page.getByRole('row').getByText(ENGLISH.shownLesson).click()
  await page.getByRole('group', { name: 'Changes' }).getByText('SKILL.md').waitFor()
  await shoot(page, world, 'history.png')
}

await runScript(async () => {
  await prepare()
  const closeDisplay = await ensureDisplay()
  try {
    await visit(ENGLISH, tour)
    await visit(CHINESE, ({ page }, world) => shoot(page, world, 'chat-zh.png'))
    await firstHour()
  } finally {
    closeDisplay()
  }
})
