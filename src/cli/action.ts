import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { type App, createApp } from '../main/app.ts'
import { DEFAULT_AGENT } from '../shared/contract/agents.ts'
import { fail, failureOf } from '../shared/errors.ts'
import { createTerminal, type Terminal } from './terminal.ts'

interface GlobalOptions {
  json?: boolean
  agent?: string
  cwd?: string
}

export interface Invocation<Options> {
  app: App
  terminal: Terminal
  /** The command's arguments, in order. */
  args: string[]
  options: Options & GlobalOptions
  agentId: string
  cwd: string
}

/** Wraps a command's work: opens the app, reports a failure on stderr with exit code 1, and closes the app. */
export function action<Options = object>(
  work: (invocation: Invocation<Options>) => Promise<void>,
  { watch = false }: { watch?: boolean } = {},
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<Options & GlobalOptions & object>()
    const terminal = createTerminal({ json: options.json ?? false })
    const agentId = options.agent ?? DEFAULT_AGENT
    const cwd = resolve(options.cwd ?? '.')
    let app: App | undefined
    try {
      if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
        throw fail('not-found', 'common.errors.noSuchFolder', { folder: cwd })
      }
      app = createApp({ cwd, agent: agentId, watch, via: 'cli' })
      await terminal.speak(app.language())
      await work({ app, terminal, args: this.args, options, agentId, cwd })
    } catch (error) {
      terminal.failure(failureOf(error))
      process.exitCode = 1
    } finally {
      await app?.close()
    }
  }
}
