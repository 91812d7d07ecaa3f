import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Locator } from '@playwright/test'
import { zipSync } from 'fflate'
import { makeCertificate } from '../../src/testing/certificate.ts'
import { commitFiles, startGitServer } from '../../src/testing/git-server.ts'
import { skillText } from '../../src/testing/skill-files.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { composer, expectReply, transcript } from '../support/chat.ts'
import { button, dialog } from '../support/review.ts'
import { expect } from '../support/test.ts'
import { test } from './support/test.ts'

const PICTURE = readFileSync(join(import.meta.dirname, '../../resources/icons/icon-256.png'))
const LONG_TEXT = '一行很长的文字。\n'.repeat(6000)

/** Drags through Chromium's own input, so the page gets real files with their paths. */
async function drop(target: Locator, { files = [], text }: { files?: string[]; text?: string }) {
  const page = target.page()
  const session = await page.context().newCDPSession(page)
  const box = (await target.boundingBox())!
  const items = text ? [{ mimeType: 'text/plain', data: text }] : []
  const drag = { x: box.x + box.width / 2, y: box.y + box.height / 2, data: { files, items, dragOperationsMask: 1 } }
  for (const type of ['dragEnter', 'dragOver', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, ...drag })
  }
  await session.detach()
}

test('files, text and skills come in by pasting, by dropping and over HTTPS', async ({ desktop, launch, world }) => {
  const [trusted, untrusted] = [
    await makeCertificate(join(world.root, 'company')),
    await makeCertificate(join(world.root, 'stranger')),
  ]
  await desktop.trust(trusted.authority)
  const path = (name: string) => join(world.cwd, name)
  writeFiles(world.cwd, {
    '会议 记录 #1.txt': '周五发布',
    '图 片.png': PICTURE,
    '复制的.md': '从文件管理器复制',
    '项目/说明.txt': '',
    '旧版.zip/说明.txt': '',
    '技能/tea/SKILL.md': skillText('tea'),
    '咖啡.zip': zipSync({ 'coffee/SKILL.md': Buffer.from(skillText('coffee')) }),
    '可可.zip': zipSync({ 'cocoa/SKILL.md': Buffer.from(skillText('cocoa')) }),
  })
  const { page, api } = await launch({ env: desktop.env })
  const attached = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')
  const workingFolder = page.getByRole('button', { name: /^Working folder/ })

  await test.step('pasting', async () => {
    async function paste(type: string, content: string | Uint8Array) {
      await desktop.copy(type, content)
      await composer(page).press('Control+v')
    }
    await paste('UTF8_STRING', '看看这些\r\n好吗')
    await expect(composer(page)).toHaveValue('看看这些\n好吗')
    await paste('UTF8_STRING', LONG_TEXT)
    await expect(attached).toContainText(['Pasted text.txt'])
    await paste('image/png', PICTURE)
    await expect(attached).toContainText(['Pasted text.txt', 'image.png'])
    await paste('text/uri-list', `${pathToFileURL(path('复制的.md')).href}\r\n`)
    await expect(attached.last()).toContainText('复制的.md')
    await paste('text/uri-list', `${pathToFileURL(path('技能')).href}\r\n`)
    await expect(page.getByText('技能 was not attached').first()).toBeVisible()
  })

  await test.step('dropping on a chat', async () => {
    await drop(page.getByRole('main'), { files: ['会议 记录 #1.txt', '项目', '图 片.png'].map(path) })
    await expect(attached).toContainText(['会议 记录 #1.txt', '图 片.png'])
    await expect(workingFolder).toHaveAttribute('title', path('项目'))
    await drop(composer(page), { text: LONG_TEXT })
    await expect(attached).toHaveCount(6)
    await expect(composer(page)).toHaveValue('看看这些\n好吗')
    await expect(page.getByText('Drop files to attach them')).toBeHidden()

    world.model.queue('Seen.')
    await composer(page).press('Enter')
    await expectReply(page, 'Seen.')
    const sent = JSON.stringify(world.model.requests.at(-1))
    const parts = ['一行很长的文字', '从文件管理器复制', '会议 记录 #1.txt', '周五发布']
    expect(parts.filter((part) => !sent.includes(part))).toEqual([])
    expect(sent.split(PICTURE.toString('base64'))).toHaveLength(3)

    await drop(transcript(page), { files: [path('旧版.zip')] })
    await expect(workingFolder).toHaveAttribute('title', path('旧版.zip'))
  })

  async function install(name: string) {
    await expect(dialog(page)).toContainText(`Does ${name}.`)
    await button(page, 'Install…').click()
    await button(page, 'Apply').click()
    await expect.poll(() => api.agents.files({})).toContain(`skills/${name}/SKILL.md`)
  }

  await test.step('dropping skills', async () => {
    await drop(page.getByRole('main'), { files: ['咖啡.zip', '可可.zip'].map(path) })
    await expect(page.getByText('Only 咖啡.zip was opened').first()).toBeVisible()
    await install('coffee')
    await expect(page.getByRole('dialog')).toBeHidden()
    await drop(page.getByRole('main'), { files: [path('技能')] })
    await install('tea')
    await expect(page.getByText('Drop a zip or a folder')).toBeHidden()
  })

  await test.step('git over HTTPS', async () => {
    await commitFiles(world, 'pack', { 'words/SKILL.md': skillText('words') })
    await commitFiles(world, 'ada', { 'persona.md': '## L0\nYou are Ada.\n', 'agent.json': '{"name": "Ada"}' })
    const company = await startGitServer(world.root, { certificate: trusted })
    const stranger = await startGitServer(world.root, { certificate: untrusted })
    async function fetchRepository(name: string) {
      const address = dialog(page).getByRole('textbox')
      await address.fill(`${stranger.url}/${name}`)
      await address.press('Enter')
      await expect(dialog(page).getByRole('alert')).toContainText(/certificate of 127.0.0.1:\d+ is not trusted/)
      await address.fill(`${company.url}/${name}`)
      await address.press('Enter')
    }
    await button(page, 'Install skills').click()
    await fetchRepository('pack')
    await install('words')

    await button(page, 'Agent').click()
    await button(page, 'Prentice').click()
    await page.getByRole('menuitem', { name: 'Import an agent…' }).click()
    await fetchRepository('ada')
    await button(page, 'Import').click()
    await expect(page.getByRole('textbox', { name: 'persona.md' })).toContainText('You are Ada.')
    company.close()
    stranger.close()
  })
})
