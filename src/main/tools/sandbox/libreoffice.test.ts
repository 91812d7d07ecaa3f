import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

/** Needs what LibreOffice needs to start. */
const SOFFICE = `#!/bin/sh
set -e
node -e "const server = net.createServer().listen('/var/tmp/OSL_PIPE', () => server.close())"
mkdir -p ~/.config/libreoffice/4
echo started >>~/.config/libreoffice/4/log
cat ~/.config/libreoffice/4/log`

test.runIf(process.platform === 'linux')(
  'LibreOffice gets a socket and a profile, which hold nothing of the user’s',
  async () => {
    const { bash, core, cwd, userHome } = await toolBench()
    writeFiles(userHome, { 'bin/soffice': SOFFICE, '.config/libreoffice/4/log': 'the user’s own\n' })
    chmodSync(join(userHome, 'bin/soffice'), 0o755)
    core.env.PATH = `${userHome}/bin:${core.env.PATH}`
    expect((await bash('soffice')).text).toBe('started')
    expect((await bash('soffice', { chatId: 'later' })).text).toBe('started\nstarted')
    expect(readFileSync(join(userHome, '.config/libreoffice/4/log'), 'utf8')).toBe('the user’s own\n')

    writeFiles(cwd, { 'report.txt': 'only copy' })
    expect((await bash('mv report.txt /var/tmp/')).text).toContain('allows writes only in the working folder')
    expect(existsSync(join(cwd, 'report.txt'))).toBe(true)
  },
)
