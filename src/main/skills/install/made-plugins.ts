import { posix } from 'node:path'
import { PROMPT_FOLDERS, type PromptKind } from '../../base/guidance.ts'
import type { SourceFile } from '../../sources/source-files.ts'
import type { Source } from '../../sources/source.ts'
import { readPlugin } from '../plugins/read.ts'
import type { Candidate } from './candidates.ts'

export type MadePlugin = Candidate & Required<Pick<Candidate, 'plugin'>>

/** These files as a plugin of this name, whatever they call themselves. */
export async function asPlugin(name: string, files: SourceFile[]): Promise<MadePlugin> {
  const plugin = { ...(await readPlugin(name, files)), name, folder: '' }
  return { path: `plugin:${name}`, name, description: plugin.description, files: plugin.files, plugin }
}

/** A folder of commands or subagents becomes a plugin, which is how an agent holds those. */
export async function promptsAsPlugin(source: Source, kind: PromptKind, name: string): Promise<MadePlugin | undefined> {
  const files = source.files
    .filter(({ path }) => /\.md$/i.test(path))
    .map((file) => ({ ...file, path: `${posix.basename(PROMPT_FOLDERS[kind])}/${file.path}` }))
  return files.length > 0 ? { ...(await asPlugin(name, files)), path: `${kind}:${name}` } : undefined
}

/** The plugin that `promptsAsPlugin` gave this path, as the folder is now. Nothing for any other path. */
export async function promptsAt(source: Source, path: string): Promise<Candidate | undefined> {
  const kinds = Object.keys(PROMPT_FOLDERS) as PromptKind[]
  const kind = kinds.find((one) => path.startsWith(`${one}:`))
  return kind && promptsAsPlugin(source, kind, path.slice(kind.length + 1))
}
