import { realpath, stat } from 'node:fs/promises'
import { extname } from 'node:path'

const DOCUMENTS =
  /^\.(txt|md|log|json|ya?ml|toml|csv|tsv|html?|svg|pdf|docx|xlsx|pptx|od[tsp]|png|jpe?g|gif|webp|mp[34]|wav|mov)$/i

/** Whether the system would show this path rather than run it: the agent may have made it, outside any sandbox's reach. */
export async function isSafeToOpen(path: string): Promise<boolean> {
  const target = await realpath(path)
  // On macOS a folder with an ending, such as `.app`, is a program.
  return (await stat(target)).isDirectory() ? extname(target) === '' : DOCUMENTS.test(extname(target))
}
