import { choose } from '../../main/skills/install/choose.ts'
import type { Proposal } from '../../shared/contract/agents.ts'
import type { FoundSkill, InstallOutcome } from '../../shared/contract/skill-management.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { reviewProposal } from '../review.ts'
import { table } from './table.ts'
import { showWarnings } from './warnings.ts'

interface InstallOptions {
  yes?: boolean
  all?: boolean
  prefer?: 'mine' | 'theirs'
}

type Call = Invocation<InstallOptions>

export async function install(call: Call): Promise<void> {
  const { app, terminal, options, agentId, cwd } = call
  const { previewId, skills, unusable } = await app.api.skills.previewInstall({
    agentId,
    cwd,
    source: call.args[0] ?? '',
  })
  if (unusable.length > 0)
    terminal.notice(terminal.t('skillInstall.unusable', { files: unusable.join(', ') }), 'yellow')
  const chosen = options.all ? skills : await pick(call, skills)
  for (const { name, installAs, installed } of chosen) {
    if (!installed && installAs !== name)
      terminal.notice(terminal.t('skillInstall.cli.renamed', { name, installAs }), 'yellow')
  }
  const paths = chosen.map(({ path }) => path)
  await conclude(call, await app.api.skills.install({ previewId, paths, prefer: options.prefer }))
}

export async function update(call: Call): Promise<void> {
  const { app, args, options, agentId, cwd } = call
  await conclude(call, await app.api.skills.update({ agentId, cwd, skill: args[0] ?? '', prefer: options.prefer }))
}

export async function uninstall(call: Call): Promise<void> {
  const { app, args, agentId, cwd } = call
  await review(call, await app.api.skills.uninstall({ agentId, cwd, skill: args[0] ?? '' }))
}

export async function attach(call: Call): Promise<void> {
  await review(call, await call.app.api.skills.attachFolder({ agentId: call.agentId, folder: call.args[0] ?? '' }))
}

export async function detach(call: Call): Promise<void> {
  await review(call, await call.app.api.skills.detachFolder({ agentId: call.agentId, folder: call.args[0] ?? '' }))
}

async function pick({ terminal, args }: Call, skills: FoundSkill[]): Promise<FoundSkill[]> {
  let { chosen, unclear } = choose(skills, args.slice(1))
  if (chosen.length > 0 && unclear.length === 0) return chosen
  const rows = skills.map(({ name, path, description }, index) => [
    `${index + 1}`,
    name === path ? name : `${name} (${path || '.'})`,
    description,
  ])
  terminal.notice(table(rows, process.stderr).join('\n'), 'reset')
  if (!terminal.interactive) {
    throw unclear[0] === undefined
      ? fail('invalid', 'skillInstall.cli.mustChoose', { count: skills.length })
      : fail('invalid', 'skillInstall.cli.unclear', { name: unclear[0] })
  }
  do {
    for (const name of unclear) terminal.notice(terminal.t('skillInstall.cli.unclear', { name }), 'yellow')
    const answer = await terminal.ask(terminal.t('skillInstall.cli.choose'))
    if (!answer) throw fail('forbidden', 'skillInstall.cli.declined')
    ;({ chosen, unclear } = choose(skills, namedIn(answer, skills)))
  } while (unclear.length > 0)
  return chosen
}

/** The names and paths in an answer such as `1-3, 7 pdf` or `all`. */
export function namedIn(answer: string, skills: { path: string }[]): string[] {
  const paths = skills.map(({ path }) => path || '.')
  if (answer.toLowerCase() === 'all') return paths
  const words = answer.split(/[\s,，、]+/).flatMap((word) => {
    const [first = 0, last = first] = /^\d+(-\d+)?$/.test(word) ? word.split('-').map(Number) : []
    return first >= 1 && first <= last && last <= paths.length ? paths.slice(first - 1, last) : [word]
  })
  return [...new Set(words)].filter(Boolean)
}

async function conclude(call: Call, { proposal, conflicts, warnings }: InstallOutcome): Promise<void> {
  const { terminal } = call
  for (const { file, text } of conflicts) {
    terminal.notice(file, 'bold')
    for (const [region] of text?.matchAll(/^<{7}[^]*?^>{7}.*/gm) ?? []) terminal.notice(region, 'reset')
  }
  if (conflicts.length > 0) throw fail('conflict', 'skillInstall.cli.conflicts')
  if (!proposal) return terminal.result(null, () => terminal.t('skillInstall.cli.upToDate'))
  showWarnings(terminal, warnings)
  await review(call, proposal)
}

async function review(call: Call, { id }: Proposal): Promise<void> {
  const proposal = await reviewProposal(call, id, { yes: call.options.yes })
  if (proposal.status === 'pending') {
    if (!call.terminal.interactive) throw fail('forbidden', 'skillInstall.cli.leftPending', { id })
    await call.app.api.agents.reject({ id })
    throw fail('forbidden', 'skillInstall.cli.declined')
  }
  call.terminal.result(proposal, () => '')
}
