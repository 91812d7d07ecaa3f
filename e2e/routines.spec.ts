import { call } from '../src/testing/model-server.ts'
import { expectReply, send, transcript } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a reminder is approved in the chat, arrives with the window closed, and opens its chat', async ({
  launch,
  world,
}) => {
  const { electron, page, api } = await launch()
  await electron.evaluate(({ Notification }) => {
    const shown: Electron.Notification[] = ((globalThis as any).shown = [])
    Notification.prototype.show = function () {
      shown.push(this)
    }
  })
  const titles = () => electron.evaluate(() => (globalThis as any).shown.map(({ title }: any) => title))

  world.model.queue(call('schedule', { name: 'Stretch', remind: 'Stretch', schedule: '0 8 29 2 *' }), 'Proposed.')
  await send(page, 'Remind me to stretch')
  await expectReply(page, 'Proposed.')
  await expect(transcript(page)).toContainText('At 08:00, on day 29 of the month, only in February')
  await transcript(page).getByRole('button', { name: 'Apply' }).click()
  await page.getByRole('button', { name: 'Routines', exact: true }).click()
  await expect(page.getByRole('button', { name: 'Pause' })).toBeVisible()
  await expectAccessible(page)

  const content = `remind: Call Ann\nat: ${new Date(Date.now() + 4000).toISOString()}`
  await api.agents.apply(await api.agents.propose({ changes: [{ path: 'routines/call.yaml', content }] }))
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close())
  await expect.poll(titles, { timeout: 20_000 }).toEqual(expect.arrayContaining(['Prentice is still running', 'call']))
  expect(electron.windows()).toEqual([])

  const reopened = electron.waitForEvent('window')
  await electron.evaluate(() => (globalThis as any).shown.find(({ title }: any) => title === 'call').emit('click'))
  await expect(transcript(await reopened)).toContainText('Reminder: Call Ann', { timeout: 20_000 })
  await electron.close()
})
