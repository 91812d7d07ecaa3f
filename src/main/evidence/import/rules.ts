import { isDeepStrictEqual } from 'node:util'
import { parseConfig } from '../../agents/formats/config.ts'
import { CONFIG, foldPath, PERSONA, PRINCIPLES } from '../../agents/paths.ts'

/**
 * The top-level names that an import copies. Permissions, MCP servers and protections are the new owner's to decide.
 */
const TOP_LEVEL = [CONFIG, PERSONA, PRINCIPLES, 'memory', 'skills', 'checks', 'routines', 'README.md', 'LICENSE']
const BY_FOLDED_NAME = new Map(TOP_LEVEL.map((name) => [foldPath(name), name]))

/** The usual spelling of a top-level name, if an import copies it. */
export function topLevelName(name: string): string | undefined {
  return BY_FOLDED_NAME.get(foldPath(name))
}

/** `agent.json` without the settings that belong to one owner or one machine, and the names of those that were set. */
export function portableConfig(text: string, defaultName: string): { text: string; dropped: string[] } {
  const { name, skills, ...rest } = parseConfig(text, defaultName)
  const { folders, disabled, pinned, preloaded, model_invocable } = skills
  const isSet = ([, value]: [string, unknown]): boolean =>
    ![undefined, {}, []].some((empty) => isDeepStrictEqual(value, empty))
  const kept = {
    name,
    skills: { folders: [], disabled, pinned, preloaded, model_invocable },
  }
  return {
    text: `${JSON.stringify(kept, null, 2)}\n`,
    dropped: Object.entries({ ...rest, 'skills.folders': folders })
      .filter(isSet)
      .map(([key]) => key),
  }
}
