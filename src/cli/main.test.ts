import { expect, onTestFinished, test } from 'vitest'
import { createWorld, writeFiles } from '../testing/world.ts'

test('a command finishes its work when nobody reads its output any more', async () => {
  const world = await createWorld()
  onTestFinished(() => world.destroy())
  writeFiles(world.cwd, { 'notes/SKILL.md': '---\nname: notes\ndescription: Take notes.\n---\n\nBe brief.\n' })

  const install = world.cli(['skills', 'install', 'notes', '--yes'])
  install.stdout.destroy()
  install.stderr.destroy()

  expect((await install).exitCode).toBe(0)
  expect(await world.git(['ls-files', 'skills/notes/SKILL.md'])).toBe('skills/notes/SKILL.md')
})
