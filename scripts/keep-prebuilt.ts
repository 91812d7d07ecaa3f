// better-sqlite3 ships its binaries, and says `"gypfile": false`. npm drops that when it writes the lock file, and an
// install from the lock then runs node-gyp, which fails without Python. `allowScripts` prevents that only in npm 12 and
// late releases of 11. So this puts the field back, each time that npm has changed `node_modules`.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const file = join(import.meta.dirname, '../package-lock.json')
const lock = JSON.parse(readFileSync(file, 'utf8'))
lock.packages['node_modules/better-sqlite3'].gypfile = false
writeFileSync(file, `${JSON.stringify(lock, null, 2)}\n`)
