import { call, select } from '../src/testing/model-server.ts'
import { expectReply, newChat, send, transcript } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a fact said in one chat is found from another, and looking at a hit changes nothing', async ({
  launch,
  world,
}) => {
  const { model } = world
  const { page } = await launch()
  model.queue('Noted.', 'Noted again.')
  await send(page, 'The quokkas cost 300')
  await expectReply(page, 'Noted.')
  await transcript(page).getByText('The quokkas cost 300').hover()
  await transcript(page).getByRole('button', { name: /^Edit/ }).click()
  await transcript(page)
    .getByRole('textbox')
    .fill(`The plumber quoted 340 euros.${' So it goes.'.repeat(300)} Wombat`)
  await page.keyboard.press('Enter')
  await expectReply(page, 'Noted again.')

  await newChat(page)
  model.queue(select('past-chats'), call('search_chats', { queries: ['plumber quote'] }), ({ messages }) => {
    const [, link, price] = /(prentice:\S+)\n> .*?(\d+ euros)/.exec(messages.at(-1).content) ?? []
    return `It was ${price}, as [you said](${link}).`
  })
  await send(page, 'What did he ask for the sink?')
  await expectReply(page, 'It was 340 euros')
  await page.getByRole('link', { name: 'you said' }).click()
  await expect(transcript(page).locator('[data-hit]')).toContainText('The plumber quoted')

  const search = page.getByRole('searchbox', { name: 'Search chats' })
  const found = page.getByRole('region', { name: 'Found text' })
  await search.fill('womb')
  await search.press('Enter')
  await expect(found).toContainText(/Further on.*Wombat/)
  await found.getByRole('button', { name: 'Open' }).click()
  await expect(page.getByRole('dialog').locator('mark')).toBeInViewport()
  await page.keyboard.press('Escape')

  await search.fill('quok')
  await search.press('Enter')
  await expect(found).toContainText(/another branch.*The quokkas cost 300/)
  await expectAccessible(page)
  await send(page, 'And the tap?')
  await expectReply(page, 'Done.')
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/340 euros.*And the tap/)
  await expect(found).toBeHidden()

  model.queue(`${'Some filler text.\n\n'.repeat(200)}A numbat.\n\n${'More.\n\n'.repeat(50)}The end.`)
  await send(page, 'Tell me at length')
  await expectReply(page, 'The end.')
  await search.fill('numbat')
  await search.press('Enter')
  await expect(transcript(page).locator('[data-hit]')).toContainText('The end.')
  await expect(transcript(page).getByText('A numbat.')).toBeInViewport()
})
