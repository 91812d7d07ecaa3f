import { call } from '../../src/testing/model-server.ts'
import { expectReply, send, transcript } from '../support/chat.ts'
import { expect, expectAccessible } from '../support/test.ts'
import { serveNotifications } from './support/notifications.ts'
import { test } from './support/test.ts'

test('a reminder is approved in the chat, arrives with the window closed, and a click opens its chat', async ({
  desktop,
  launch,
  world,
}) => {
  const shown = await serveNotifications(desktop.bus)
  const titled = (title: string) => shown.find((notification) => notification.title === title)
  const { electron, page, api } = await launch({ env: desktop.env })

  world.model.queue(call('schedule', { name: 'Stretch', remind: 'Stretch', schedule: '0 8 29 2 *' }), 'Proposed.')
  await send(page, 'Remind me to stretch')
  await expectReply(page, 'Proposed.')
  await expect(transcript(page)).toContainText('At 08:00, on day 29 of the month, only in February')
  await transcript(page).getByRole('button', { name: 'Apply' }).click()
  await page.getByRole('button', { name: 'Routines', exact: true }).click()
  await expect(page.getByRole('button', { name: 'Pause' })).toBeVisible()
  await expectAccessible(page)

  const content = `remind: 给 <Ann> & Bo 打电话\nat: ${new Date(Date.now() + 4000).toISOString()}`
  await api.agents.apply(await api.agents.propose({ changes: [{ path: 'routines/call.yaml', content }] }))
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close())
  await expect.poll(() => titled('call')).toMatchObject({ app: 'Prentice', body: '给 &lt;Ann&gt; &amp; Bo 打电话' })
  expect(shown.map(({ title }) => title).sort()).toEqual(['Prentice is still running', 'call'])
  expect(electron.windows()).toEqual([])

  const opening = electron.waitForEvent('window')
  titled('call')?.click()
  const reopened = await opening
  await expect(transcript(reopened)).toContainText('Reminder: 给 <Ann> & Bo 打电话')
  titled('Prentice is still running')?.click()
  await expect(reopened.getByRole('button', { name: 'Pause' })).toBeVisible()
  await electron.close()
})
