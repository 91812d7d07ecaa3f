import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { cacheCode } from '../main/core/code-cache.ts'
import { defaultHomeRoot, homeAt } from '../main/base/home.ts'

const home = homeAt(defaultHomeRoot(process.env, homedir()))
// `run` is the command that scripts wait for, so its cache holds what it runs and nothing else.
const save = cacheCode(join(home.cache, process.argv.includes('run') ? 'run.code' : 'cli.code'))
// `--help` makes no home.
process.on('exit', () => existsSync(home.root) && save())

void import('./main.ts')
