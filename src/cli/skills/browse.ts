import { LACK_CODES, type SkillProblem, type SkillSummary } from '../../shared/contract/skills.ts'
import { fail } from '../../shared/errors.ts'
import { confirmed, type Invocation } from '../action.ts'
import { printable, type Terminal } from '../terminal.ts'
import { table } from './table.ts'
import { answerEachLine } from '../stdin.ts'

/** A library that takes less than a moment to index needs no notice. */
const NOTICE_FROM = 500

function noticeIndexing({ app, terminal }: Invocation): void {
  const noticed = new Set<string>()
  app.on('skills.indexing', ({ folder, total }) => {
    if (total < NOTICE_FROM || noticed.has(folder)) return
    noticed.add(folder)
    terminal.notice(terminal.t('skillProblems.cli.indexing', { folder, total }))
  })
}

function tableOf({ t, paint }: Terminal, skills: SkillSummary[]): string {
  const rows = skills.map(({ name, description, scope, status }) => [
    name,
    t(`skillProblems.cli.scope.${scope}`),
    status === 'ready' ? description : `[${t(`skillProblems.cli.status.${status}`)}] ${description}`,
  ])
  return table(rows, process.stdout)
    .map((line, row) => (skills[row]?.status === 'ready' ? line : paint('dim', line)))
    .join('\n')
}

export async function list(invocation: Invocation): Promise<void> {
  const { app, terminal, agentId, options } = invocation
  noticeIndexing(invocation)
  const skills = await app.api.skills.list({ agentId })
  terminal.result(skills, () => tableOf(terminal, skills))
  const faulty = skills.filter(({ problems }) => problems.length > 0).length
  if (faulty > 0 && !options.json) terminal.notice(terminal.t('skillProblems.cli.seeCheck', { faulty }))
}

export async function search(invocation: Invocation<{ limit: number }>): Promise<void> {
  const { app, terminal, agentId, args, options } = invocation
  noticeIndexing(invocation)
  const find = (query: string): Promise<SkillSummary[]> =>
    app.api.skills.search({ agentId, query, limit: options.limit })
  if (args.join(' ') === '-') return answerEachLine(find)
  const skills = await find(args.join(' '))
  terminal.result(skills, () => tableOf(terminal, skills))
  if (skills.length === 0 && !options.json) terminal.notice(terminal.t('common.noMatches'))
}

function reportOf({ t, say, paint }: Terminal, problem: SkillProblem): string {
  const { file, line, severity, remedy } = problem
  const label = paint(severity === 'error' ? 'red' : 'yellow', t(`skillProblems.cli.severity.${severity}`))
  return `${printable(line ? `${file}:${line}` : file)}: ${label}: ${printable(say(problem))}\n  ${paint('dim', say(remedy))}`
}

export async function check(invocation: Invocation): Promise<void> {
  const { app, terminal, agentId, args } = invocation
  noticeIndexing(invocation)
  const skills = await app.api.skills.check({ agentId, skill: args[0] })
  const faulty = skills.filter(({ problems }) => problems.length > 0)
  terminal.result(skills, () =>
    faulty.flatMap(({ problems }) => problems.map((problem) => reportOf(terminal, problem))).join('\n'),
  )
  const countWith = (codes: readonly string[]): number =>
    faulty.filter(({ problems }) => problems.some(({ code }) => codes.includes(code))).length
  const [lacking, programs] = [countWith(LACK_CODES), countWith(['missingProgram'])]
  terminal.notice(terminal.t('skillProblems.cli.checked', { total: skills.length, faulty: faulty.length }))
  if (lacking + programs > 0) terminal.notice(terminal.t('skillProblems.cli.lacking', { lacking, programs }))
  if (faulty.length > 0) process.exitCode = 1
}

export const enable = (invocation: Invocation<{ yes?: boolean }>): Promise<void> => setEnabled(invocation, true)
export const disable = (invocation: Invocation<{ yes?: boolean }>): Promise<void> => setEnabled(invocation, false)

async function setEnabled(invocation: Invocation<{ yes?: boolean }>, on: boolean): Promise<void> {
  const { app, terminal, agentId, args } = invocation
  const { t } = terminal
  const { name, path, status } = await app.api.skills.get({ agentId, skill: args[0] ?? '' })
  if (status !== (on ? 'ready' : 'disabled')) {
    terminal.notice(`${t(`skillProblems.intents.enabled${on ? 'On' : 'Off'}`, { name })} (${path})`, 'bold')
    const isConfirmed = await confirmed(invocation, t('skillProblems.cli.confirm'))
    if (!isConfirmed) throw fail('forbidden', 'skillProblems.cli.notConfirmed')
  }
  const skill = await app.api.skills.setSwitch({ agentId, skill: path, switch: 'enabled', on })
  terminal.result(skill, () =>
    printable(t('skillProblems.cli.nowIs', { name, status: t(`skillProblems.cli.status.${skill.status}`) })),
  )
}
