import { isRecord } from '../../../shared/json.ts'

/** What a `SessionStart` hook tells the model: text of its own, or one of the plugin's skills. */
export type Opening = { text: string } | { skillFile: string }

/** Reads a file of the plugin. */
type Read = (path: string) => Promise<string | undefined>

const IN_PLUGIN = /\$\{?CLAUDE_PLUGIN_ROOT\}?"?\/([^\s"']+)["']?(?:\s+([\w.-]+))?/
const PRINTS = /^(?:cat\s*<<-?\s*'(\w+)'\n([^]*?)\n\1|echo\s+(?:'([^']*)'|"([^"$`\\]*)"))$/
const SETUP = /^(?:\s|#.*|set -.*)*/
const PRINTS_SKILL = /\bcat\s+"?\$\{?\w*ROOT\}?\/(skills\/[^\s"]+\/SKILL\.md)/

/**
 * Sorts a plugin's hooks into the one whose text can be known by reading it, and the events of the others. No hook is
 * ever run.
 */
export async function readHooks(configs: unknown[], read: Read): Promise<{ opening?: Opening; events: string[] }> {
  const events = new Set<string>()
  let opening: Opening | undefined
  for (const config of configs.filter(isRecord)) {
    for (const [event, groups] of Object.entries(isRecord(config.hooks) ? config.hooks : config)) {
      const hooks = [groups].flat().flatMap((group) => (isRecord(group) ? [group.hooks].flat() : []))
      for (const { command } of hooks.filter(isRecord)) {
        const mayOpen = event === 'SessionStart' && !opening && typeof command === 'string'
        const found = mayOpen ? await openingOf(command, read) : undefined
        if (found) opening = found
        else events.add(event)
      }
    }
  }
  return { opening, events: [...events] }
}

async function openingOf(command: string, read: Read): Promise<Opening | undefined> {
  const [, path, argument] = IN_PLUGIN.exec(command) ?? []
  // A launcher for several systems takes the name of the script beside it.
  const beside = path && argument ? await read(path.replace(/[^/]*$/, argument)) : undefined
  const script = (beside ?? (path ? await read(path) : command))?.replaceAll('\r\n', '\n')
  if (!script) return undefined
  if (/^cat\s+\S+$/.test(command.trim())) return { text: script }
  const skillFile = PRINTS_SKILL.exec(script)?.[1]
  if (skillFile) return { skillFile }
  const [, , here, single, double] =
    PRINTS.exec(
      script
        .replace(SETUP, '')
        .trim()
        .replace(/\nexit 0$/, '')
        .trim(),
    ) ?? []
  const text = contextIn(here ?? single ?? double ?? '')
  return text ? { text } : undefined
}

/** A hook prints plain text, or JSON that holds it. */
function contextIn(printed: string): string {
  try {
    const context: unknown = JSON.parse(printed).hookSpecificOutput?.additionalContext
    return typeof context === 'string' ? context.trim() : ''
  } catch {
    return printed.trim()
  }
}
