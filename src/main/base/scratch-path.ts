import { existsSync } from 'node:fs'
import { join } from 'node:path'

/** Where a chat's scratch file is now, if its path was stored before a backup was restored in another home. */
export function presentScratchPath(workspaces: string, chatId: string, path: string): string {
  const names = path.split(/[/\\]/)
  const at = names.findIndex((name, index) => name === 'workspaces' && names[index + 1] === chatId)
  const moved = at < 0 ? undefined : join(workspaces, ...names.slice(at + 1))
  return moved && existsSync(moved) ? moved : path
}
