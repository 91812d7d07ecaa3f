import { spawnSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { testWorld } from '../../testing/test-app.ts'
import { cliPath } from '../../testing/world.ts'

const canMount = spawnSync('bwrap', ['--dev-bind', '/', '/', '--size', '1', '--tmpfs', '/mnt', 'true']).status === 0

test.runIf(canMount).for(['full', 'read-only'])(
  'a %s disk is named as the cause, and no restore is advised',
  async (fault) => {
    const { cli, env, home, root } = await testWorld()
    await cli(['agent', 'list'])
    const disk = join(root, 'disk')
    mkdirSync(disk)
    const mount = fault === 'full' ? ['--size', '4000000', '--tmpfs', disk] : ['--ro-bind', join(home, '..'), disk]
    const fill =
      fault === 'full'
        ? `mkdir disk/.prentice; cp -a "${home}"/{agents,*.db} disk/.prentice; cat /dev/zero >disk/fill`
        : 'true'
    const script = `(${fill}) 2>/dev/null
    PRENTICE_HOME=disk/.prentice "$@" sessions list; PRENTICE_HOME=disk/new "$@" sessions list; PRENTICE_HOME=disk/.prentice "$@" doctor`
    const command = ['bash', '-c', script, '-', process.execPath, cliPath]
    const { stdout, stderr } = await execa('bwrap', ['--dev-bind', '/', '/', ...mount, ...command], {
      cwd: root,
      env,
      extendEnv: false,
      reject: false,
    })
    const cause = expect.stringContaining(`is ${fault}`)
    expect(stderr.split('\n')).toEqual([cause, cause])
    expect(stdout.match(/^✗.*/gm)).toEqual([cause])
    expect(stdout).not.toMatch(/backup|I\/O/)
  },
)
