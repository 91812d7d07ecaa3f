import { join } from 'node:path'
import { execa } from 'execa'
import { projectRoot } from '../scripts/run-script.ts'
import { HEIC, PDF_SCAN, pdfOfPages, pdfText } from '../src/testing/documents.ts'
import { writeFiles } from '../src/testing/world.ts'
import { expectReply, send, transcript } from './support/chat.ts'
import { expect, test } from './support/test.ts'

test('the built window and command both draw an attached scan and a phone’s photo', async ({ launch, world }) => {
  const { model, cwd, env } = world
  writeFiles(cwd, { 'scan.pdf': pdfOfPages([pdfText('发票 100'), PDF_SCAN]), 'photo.heic': HEIC })
  const files = ['scan.pdf', 'photo.heic'].map((name) => join(cwd, name))
  model.script = ({ messages }) => {
    const sent = JSON.stringify(messages)
    return `${/发票 \d+/.exec(sent)?.[0]}, ${sent.match(/data:image\/jpeg/g)?.length} pictures`
  }

  const { page } = await launch()
  await page.locator('input[type=file]').setInputFiles(files)
  await send(page, 'Read these')
  await expectReply(page, '发票 100, 2 pictures')
  await expect(transcript(page).getByText('scan.pdf (2)')).toBeVisible()

  const command = [join(projectRoot, 'bin/prentice.js'), 'run', 'Read these', '--attach', ...files]
  const { stdout } = await execa(process.execPath, command, { cwd, env, extendEnv: false, input: '' })
  expect(stdout).toBe('发票 100, 2 pictures')
})
