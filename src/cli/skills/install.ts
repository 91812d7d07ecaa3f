import { choose } from '../../main/skills/install/choose.ts'
import type { Proposal } from '../../shared/contract/agents.ts'
import type { FoundSkill, InstallOutcome } from '../../shared/contract/skill-management.ts'
import type { ListedPlugin } from '../../shared/contract/plugins.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { reviewProposal } from '../review.ts'
import { pluginLines } from './plugins.ts'
import { table } from './table.ts'
import { showWarnings } from './warnings.ts'

interface InstallOptions {
  yes?: boolean
  all?: boolean
  keepBoth?: boolean
  opening?: boolean
  prefer?: 'mine' | 'theirs'
}

type Call = Invocation<InstallOptions>

export async function install(call: Call): Promise<void> {
  const { app, terminal, args, options, agentId, cwd } = call
  const { t, notice } = terminal
  const [source = '', ...names] = args
  const { previewId, skills, plugins, listed, unusable } = await app.api.skills.previewInstall({ agentId, cwd, source })
  const found = [...plugins, ...skills]
  const elsewhere = listed.find(({ name }) => names.includes(name) && !plugins.some((plugin) => plugin.name === name))
  if (elsewhere) return installListed(call, elsewhere)

  if (unusable.length > 0) notice(t('skillInstall.unusable', { files: unusable.join(', ') }), 'yellow')
  if (names.length === 0) showListed(terminal, listed)
  const offered = options.all ? found.filter(({ partOf }) => !partOf) : await pick(call, found)
  for (const { name, installAs, installed, replaces, plugin } of offered) {
    if (plugin) notice(pluginLines(terminal, name, plugin).join('\n'), plugin.whyNot ? 'yellow' : 'reset')
    if (plugin?.hasOpening && options.opening && !installed) notice(`  ${t('plugins.cli.opening')}`)
    if (replaces && !options.keepBoth) notice(t('plugins.cli.replaces', { name, source: replaces }), 'yellow')
    if (!installed && installAs !== name) notice(t('skillInstall.cli.renamed', { name, installAs }), 'yellow')
  }
  const usable = offered.filter(({ plugin }) => !plugin?.whyNot)
  const paths = (options.all && usable.length > 0 ? usable : offered).map(({ path }) => path)
  if (paths.length === 0) throw fail('invalid', 'skillInstall.cli.declined')
  const { prefer, keepBoth, opening } = options
  await conclude(call, await app.api.skills.install({ previewId, paths, prefer, keepBoth, opening }))
}

function showListed({ t, say, notice }: Call['terminal'], listed: ListedPlugin[]): void {
  for (const { name, whyNot } of listed) if (whyNot) notice(`${name}: ${say(whyNot)}`, 'yellow')
  const names = listed.filter(({ address }) => address).map(({ name }) => name)
  if (names.length > 0) notice(t('plugins.cli.listed', { count: names.length, names: names.join(', ') }))
}

/** For a plugin that a marketplace only points to. */
async function installListed(call: Call, { name, address, whyNot }: ListedPlugin): Promise<void> {
  if (!address) throw fail('invalid', 'plugins.errors.unusable', { name, cause: whyNot ?? '' })
  if (call.args.length > 2) throw fail('invalid', 'plugins.cli.oneAtATime', { name })
  call.terminal.notice(call.terminal.t('plugins.cli.fetching', { name, address }))
  await install({ ...call, args: [address] })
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

async function pick({ terminal, args }: Call, found: FoundSkill[]): Promise<FoundSkill[]> {
  let { chosen, unclear } = choose(found, args.slice(1))
  // A plugin's skills can be named, but would bury the plugins in the list.
  const skills = found.filter(({ partOf }) => !partOf || unclear.length > 0)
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
    ;({ chosen, unclear } = choose(found, namedIn(answer, skills)))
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
