import { join } from 'node:path'
import { execa } from 'execa'

export const projectRoot: string = join(import.meta.dirname, '..')

/** Runs one of the project's tools in its root, with the output shown. */
export const tool = execa({ cwd: projectRoot, preferLocal: true, localDir: projectRoot, stdio: 'inherit' })

export async function build(): Promise<void> {
  await tool`electron-vite build --logLevel warn`
}

/** Runs a script's work, and reports a failure as its message alone. */
export async function runScript(work: () => Promise<unknown>): Promise<void> {
  try {
    await work()
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exitCode = 1
  }
}
