const MAX_SUBJECT_CHARS = 200

/** For each of the app's own tools, the argument that says most about a call. */
const MAIN_ARGUMENT = {
  select_skill: 'skill_name',
  find_skills: 'queries',
  init_skill: 'name',
  check_skill: 'name',
  install_skill: 'source',
  recall: 'query',
  read_file: 'path',
  write_file: 'path',
  edit_file: 'path',
  search_files: 'pattern',
  bash: 'command',
  fetch_url: 'url',
  calculate: 'expression',
  get_weather: 'city',
  update_agent: 'intent',
  agent_history: '',
  rollback_agent: 'commit',
} as const

export type KnownTool = keyof typeof MAIN_ARGUMENT

export function isKnownTool(name: string): name is KnownTool {
  return Object.hasOwn(MAIN_ARGUMENT, name)
}

/** A call's arguments as pairs of name and text. What is not a JSON object is shown as the model wrote it. */
export function argumentsOf(written: string): [name: string, text: string][] {
  try {
    const parsed: unknown = JSON.parse(written)
    if (typeof parsed === 'object' && parsed && !Array.isArray(parsed)) {
      return Object.entries(parsed).map(([name, value]) => [name, textOf(value)])
    }
  } catch {
    // Falls through to the text itself.
  }
  return written.trim() ? [['', written]] : []
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value
  const isList = Array.isArray(value) && value.every((item) => typeof item === 'string')
  return isList ? value.join(', ') : JSON.stringify(value, null, 2)
}

/** What follows the tool's name on its one line. */
export function subjectOf(tool: string, pairs: [string, string][]): string {
  const main = isKnownTool(tool) && pairs.find(([name]) => name === MAIN_ARGUMENT[tool])
  return ((main || pairs[0])?.[1] ?? '').slice(0, MAX_SUBJECT_CHARS).replace(/\s+/g, ' ').trim()
}
