import { existsSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { homedir } from 'node:os'
import { defaultHomeRoot, homeAt } from '../main/base/home.ts'

const home = homeAt(defaultHomeRoot(process.env, homedir()))
// Node would make the folder at once, and `--help` must make no home.
if (existsSync(home.root)) enableCompileCache(home.compileCache)

// Only what is loaded from here on is cached.
void import('./main.ts')
