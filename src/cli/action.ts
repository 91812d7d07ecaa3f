import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { type App, createApp } from '../main/app.ts'
import { DEFAULT_AGENT } from '../shared/contract/names.ts'
import { fail, failureOf } from '../shared/errors.ts'
import { createTerminal, isYes, type Terminal } from './terminal.ts'

interface GlobalOptions {
  json?: boolean
  agent?: string
  cwd?: string
}

export interface Invocation<Options = object> {
  app: App
  terminal: Terminal
  /** The command's arguments, in order. */
  args: string[]
  options: Options & GlobalOptions
  agentId: string
  cwd: string
}

/** The option of every command that asks before it acts. */
export const YES = ['-y, --yes', 'confirm without asking'] as const

export async function confirmed(
  { options, terminal }: Invocation<{ yes?: boolean }>,
  question: string,
): Promise<boolean> {
  return options.yes || isYes(await terminal.ask(question))
}

/** Makes actions of a module's functions, by name. The module is loaded only for the command that runs. */
export function actionsOf<Module>(load: () => Promise<Module>) {
  type Work = (invocation: Invocation<never>) => Promise<void>
  type Name = { [Key in keyof Module]: Module[Key] extends Work ? Key : never }[keyof Module]
  return (name: Name, settings?: { watch?: boolean }): ((this: Command) => Promise<void>) =>
    action<never>(async (invocation) => ((await load())[name] as Work)(invocation), settings)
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
    terminal.setAgent(agentId)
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
