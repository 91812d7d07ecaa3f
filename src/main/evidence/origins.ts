import type { Version } from '../../shared/contract/agents.ts'
import type { Origin } from '../../shared/contract/evidence.ts'
import type { Api } from '../../shared/contract/index.ts'
import { changesTo } from './history.ts'

const linesOf = (text = ''): string[] => text.replace(/^\uFEFF/, '').split(/\r?\n/)

/**
 * The change that put each line of a file there. Lines are followed by their text, so one that is only moved, or is
 * saved with other line ends, keeps its origin.
 */
export async function originsOf(
  api: Api,
  where: { agentId: string; path: string; commit?: string },
): Promise<Origin[]> {
  const { agentId } = where
  const { path, commit, text } = await api.agents.file(where)
  const lines = linesOf(text?.trimEnd())
  const open = new Set(lines.map((line) => line.trim()).filter(Boolean))
  const found = new Map<string, Version>()
  for (const version of await changesTo(api, agentId, path, commit)) {
    if (open.size === 0) break
    const { before } = await api.agents.compareFile({ agentId, to: version.commit, path })
    for (const line of open.difference(new Set(linesOf(before).map((line) => line.trim())))) {
      found.set(line, version)
      open.delete(line)
    }
  }

  const origins: Origin[] = []
  for (const line of lines) {
    const previous = origins.at(-1)
    // A blank line goes with the line above it.
    const version = found.get(line.trim()) ?? previous?.version
    if (previous && previous.version === version) previous.lines.push(line)
    else if (version) origins.push({ lines: [line], version })
  }
  return origins
}
