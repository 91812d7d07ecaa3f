// The entry of the window's core, which Electron runs as a utility process.
import { enableCompileCache } from 'node:module'
import { homeAt } from '../base/home.ts'
import type { CoreLaunch } from './core-contract.ts'

const launch = JSON.parse(process.argv[2] ?? '') as CoreLaunch
enableCompileCache(homeAt(launch.home).compileCache)

// Only what is loaded from here on is cached.
void import('./serve-core.ts').then(({ serveCore }) => serveCore(launch))
