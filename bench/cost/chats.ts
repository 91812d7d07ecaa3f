import { join } from 'node:path'
import { projectRoot } from '../../scripts/run-script.ts'
import { createWriter, skillText } from '../support/generated-text.ts'

/** A call that the scripted model makes, and what its result must hold for the run to count. */
export interface Step {
  name: string
  arguments: object
  result: RegExp
}

export interface Turn {
  say: string
  /** The shortest way to do the job, in each program. */
  Prentice: Step[]
  pi: Step[]
}

export interface ScriptedChat {
  name: string
  contextWindow: number
  files: Record<string, string>
  mcpServers?(cwd: string): Record<string, { command: string; args: string[] }>
  turns: Turn[]
  /** After how many turns the bill is read, if not only at the end. */
  readAfter?: number[]
}

const write = createWriter(16)
const step = (name: string, args: object, result: RegExp): Step => ({ name, arguments: args, result })
const select = (skill: string, result: RegExp): Step => step('select_skill', { skill_name: skill }, result)
const talk = (say: string): Turn => ({ say, Prentice: [], pi: [] })

export const PAGE = `<h1>Harbour news</h1>${Array.from({ length: 12 }, () => `<p>${write(300)}</p>`).join('')}`

/** A turn that reads this many files of 24 KB, one after another. */
function reading(count: number): Pick<ScriptedChat, 'files'> & { turn: Turn } {
  const paths = Array.from({ length: count }, (_, at) => `notes/part-${at}.txt`)
  const text = (): string => `${Array.from({ length: 200 }, () => write(116)).join('\n')}\nThe end.\n`
  const reads = (tool: string): Step[] => paths.map((path) => step(tool, { path }, /The end\./))
  return {
    files: Object.fromEntries(paths.map((path) => [path, text()])),
    turn: { say: 'Read my notes.', Prentice: [select('files', /# Files/), ...reads('read_file')], pi: reads('read') },
  }
}

export function workingChat(pageUrl: string): ScriptedChat {
  const { files, turn } = reading(8)
  const skill = '.agents/skills/weekly-report/SKILL.md'
  const command = step('bash', { command: 'wc -l notes/*' }, /total/)
  const fact = '- Reports go out on Fridays.\n'
  const made = { name: 'note-digest', description: 'Digest the notes into one page.', instructions: write(600) }
  const madeText = `---\nname: ${made.name}\ndescription: ${made.description}\n---\n\n${made.instructions}\n`
  const remember = { intent: 'Remember the day of reports', changes: [{ path: 'memory/reports.md', content: fact }] }
  return {
    name: 'A working chat',
    contextWindow: 200_000,
    files: { ...files, [skill]: skillText('weekly-report', write) },
    turns: [
      turn,
      { say: 'Count their lines.', Prentice: [select('shell', /# Shell/), command], pi: [command] },
      {
        say: 'Write the weekly report.',
        Prentice: [select('weekly-report', /# weekly-report/)],
        pi: [step('read', { path: skill }, /# weekly-report/)],
      },
      {
        say: `What does ${pageUrl} say?`,
        Prentice: [select('web', /# Web/), step('fetch_url', { url: pageUrl }, /Harbour news/)],
        pi: [step('bash', { command: `curl -s ${pageUrl}` }, /Harbour news/)],
      },
      {
        say: 'Remember that reports go out on Fridays.',
        Prentice: [select('update-agent', /# Change yourself/), step('update_agent', remember, /Proposal/)],
        pi: [step('write', { path: 'AGENTS.md', content: fact }, /wrote/)],
      },
      {
        say: 'What is 17 times 2,340?',
        Prentice: [select('calculator', /# Calculator/), step('calculate', { expression: '17 * 2340' }, /39780/)],
        pi: [step('bash', { command: 'echo $((17 * 2340))' }, /39780/)],
      },
      {
        say: 'Make a skill that digests my notes.',
        Prentice: [select('skill-creator', /# Create a skill/), step('init_skill', made, /Created/)],
        pi: [step('write', { path: `.agents/skills/${made.name}/SKILL.md`, content: madeText }, /wrote/)],
      },
      talk('Thanks.'),
    ],
  }
}

/** pi reaches MCP tools from scripts by default, after looking up each server's API once. */
export function shortTurns(): ScriptedChat {
  const server = (name: string, ...args: string[]) => ({
    command: process.execPath,
    args: [join(projectRoot, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  })
  const opened = new Set<string>()
  function using(name: string, tool: string, args: object, result: RegExp): Turn {
    const script = (code: string, holds: RegExp): Step => step('codemode', { code: `return await ${code}` }, holds)
    const isFirst = !opened.has(name)
    opened.add(name)
    return {
      say: write(200),
      Prentice: [...(isFirst ? [select(name, /./)] : []), step(`${name}__${tool}`, args, result)],
      pi: [
        ...(isFirst ? [script(`api("${name}")`, new RegExp(tool))] : []),
        script(`tools.mcp__${name}__${tool}(${JSON.stringify(args)})`, result),
      ],
    }
  }
  const cards = Array.from({ length: 60 }, (_, at) => [`cards/${at}.txt`, `Card ${at}. ${write(1500)}`] as const)
  return {
    name: 'Short turns with two MCP servers',
    contextWindow: 200_000,
    readAfter: [30, 60],
    files: Object.fromEntries(cards),
    mcpServers: (cwd) => ({ disk: server('filesystem', cwd), demo: server('everything') }),
    turns: cards.map(([path], at) => {
      if (at % 3 === 0) return talk(write(200))
      if (at % 3 === 2 && at > 15) return using('demo', 'echo', { message: `Number ${at}` }, /Echo: Number/)
      return using('disk', 'read_text_file', { path }, /Card \d+\./)
    }),
  }
}

export function toolLoop(): ScriptedChat {
  const { files, turn } = reading(20)
  return { name: 'One long tool loop', contextWindow: 64_000, files, turns: [turn] }
}
