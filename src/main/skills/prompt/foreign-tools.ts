/** A tool of another agent that none of ours can stand in for under its name. */
export interface Lacking {
  name: string
  /** For the model. */
  instead: string
  /** Our tool that the advice needs. */
  uses?: string
}

const ROWS: [names: string[], instead: string, uses?: string][] = [
  [['TaskCreate', 'TaskUpdate', 'TaskList', 'TaskGet', 'TodoRead'], 'keep the list with update_todos', 'update_todos'],
  [
    ['EnterPlanMode', 'ExitPlanMode'],
    'change nothing until you have shown the plan and ask_user has a yes',
    'ask_user',
  ],
  [['SendMessage', 'TeamCreate', 'TeamDelete'], 'call task, with resume to go on with a subagent', 'task'],
  [['EnterWorktree', 'ExitWorktree'], 'run git worktree with bash'],
  [['NotebookEdit', 'NotebookRead'], 'read and edit the .ipynb file as JSON'],
  [['apply_patch', 'str_replace_editor'], 'use edit_file'],
  [['present_files'], 'name the files’ paths in your answer'],
  [['ToolSearch'], 'select the skill that has the tool'],
  [['SlashCommand'], 'select the skill of that name, or ask the user to type the command'],
  [
    ['CronCreate', 'CronDelete', 'ScheduleWakeup'],
    'select a skill for schedules if there is one, or else tell the user',
  ],
  [['Workflow'], 'run its steps one by one with task', 'task'],
  [['run_in_terminal', 'get_errors'], 'use bash'],
  [['fetch_webpage'], 'use fetch_url', 'fetch_url'],
  [['LSP'], 'use search_files, and the project’s compiler'],
]

const LACKING: Lacking[] = ROWS.flatMap(([names, instead, uses]) => names.map((name) => ({ name, instead, uses })))

/** These names are plain words too, as in "Task 1". */
const PLAIN_WORDS = new Set(['Task', 'Agent', 'Skill', 'LSP', 'Workflow'])

/** Whether a skill's text uses this as the name of a tool. */
export function mentions(text: string, name: string): boolean {
  if (!text.includes(name)) return false
  const pattern = PLAIN_WORDS.has(name) ? `\\b${name}[\`*]* ?([Tt]ool|工具)|\\b${name}\\(|\`${name}\`` : `\\b${name}\\b`
  return new RegExp(pattern).test(text)
}

/** Claude Code writes `mcp__server__tool`, with `plugin_<plugin>_` or `claude_ai_` before a server that came from there. */
export function withoutMcpPrefix(name: string): string {
  return name.replace(/^mcp__(plugin_[^_]+_|claude_ai_)?/, '')
}

export function lackingIn(text: string): Lacking[] {
  return LACKING.filter(({ name }) => mentions(text, name))
}

/** Tells the model what to do where a skill's text names a tool that is not there. */
export function lackingNote(text: string): string {
  const lines = [...Map.groupBy(lackingIn(text), ({ instead }) => instead)].map(
    ([instead, tools]) => `In place of ${tools.map(({ name }) => name).join(', ')}, ${instead}.`,
  )
  if (/\bmcp__\w/.test(text))
    lines.push('Call a tool written mcp__server__tool as server__tool. That starts its server.')
  return lines.join('\n')
}

/** The same for a call of such a tool. */
export function insteadOfCalling(tool: string): string | undefined {
  const lacking = LACKING.find(({ name }) => name === tool)
  if (lacking) return `Instead, ${lacking.instead}.`
  const [, server] = /^(.+?)__./.exec(withoutMcpPrefix(tool)) ?? []
  if (!server) return undefined
  return `No MCP server ${server} is set up. Use a command or the web if one can do the job, or else tell the user that it needs that server.`
}
