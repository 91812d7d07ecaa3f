import type { CheckOutcome, ImportPreview } from '../../shared/contract/evidence.ts'
import type { TokenUsage } from '../../shared/contract/messages.ts'
import { fail } from '../../shared/errors.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { confirmed, type Invocation } from '../action.ts'
import { cancelledOnInterrupt } from '../interrupt.ts'
import { createStatusLine } from '../models/status-line.ts'
import { shortId, undoCommand } from '../review.ts'
import { printable, type Terminal } from '../terminal.ts'
import { fullProposalId } from './proposal-id.ts'

const EXIT = { failed: 1, error: 2 }
/** An unsteady check has failed at least once. */
const FAILURES = ['failed', 'fails', 'breaks', 'unsteady']
const COLOURS = {
  passed: 'green',
  passes: 'green',
  fixes: 'green',
  failed: 'red',
  fails: 'red',
  breaks: 'red',
  unsteady: 'yellow',
  error: 'yellow',
} as const

export async function check(invocation: Invocation<{ proposal?: string }>): Promise<void> {
  const { app, terminal, args, options, agentId } = invocation
  const { t } = terminal
  const report = (
    rows: { name: string; state: keyof typeof COLOURS; outcome: CheckOutcome }[],
    value: unknown,
    usages: TokenUsage[],
  ): void => {
    terminal.result(value, () =>
      rows
        .flatMap(({ name, state, outcome }) => [
          `${terminal.paint(COLOURS[state], t(`evidence.states.${state}`))}  ${printable(name)}`,
          ...detailsOf(terminal, outcome),
        ])
        .join('\n'),
    )
    terminal.notice(rows.length === 0 ? t('evidence.errors.noChecks') : costOf(t, usages))
    const states = rows.map(({ state }) => state)
    if (states.some((state) => FAILURES.includes(state))) process.exitCode = EXIT.failed
    else if (states.includes('error')) process.exitCode = EXIT.error
  }

  if (options.proposal === undefined) {
    const results = await app.api.evidence.runChecks({ agentId, names: args.length > 0 ? args : undefined })
    const rows = results.map((outcome) => ({ name: outcome.name, state: outcome.status, outcome }))
    return report(
      rows,
      results,
      results.map(({ usage }) => usage),
    )
  }
  if (args.length > 0) throw fail('invalid', 'evidence.errors.namesWithProposal')
  const results = await app.api.evidence.compareChecks({
    proposalId: await fullProposalId(invocation, options.proposal),
  })
  const rows = results.map(({ name, verdict, current, proposed }) => ({
    name,
    state: verdict,
    outcome: current.error ? current : proposed,
  }))
  report(
    rows,
    results,
    results.flatMap(({ current, proposed }) => [current.usage, proposed.usage]),
  )
}

function detailsOf({ t, say }: Terminal, { findings, error, trial, status }: CheckOutcome): string[] {
  const lines = findings
    .filter(({ met }) => !met)
    .map(
      ({ kind, expected, reason }) =>
        t('evidence.finding.unmet', { expectation: t(`evidence.finding.${kind}`, { expected }) }) +
        (kind === 'judge' ? ` (${t('evidence.finding.judged', { reason: reason ?? '' }).trim()})` : ''),
    )
  if (status !== 'passed' && trial?.wouldCall) lines.push(t('evidence.trial.wouldCall', { name: trial.wouldCall.name }))
  return [...(error ? [say(error)] : []), ...lines].map((line) => `    ${printable(line).replaceAll('\n', ' ')}`)
}

export async function bisect({ app, terminal, args: [check = ''], agentId }: Invocation): Promise<void> {
  const { t } = terminal
  app.on('evidence.progress', ({ version }) => {
    if (version)
      terminal.notice(t('evidence.bisect.trying', { summary: `${shortId(version.commit)} ${version.summary}` }))
  })
  const result = await app.api.evidence.bisect({ agentId, check })
  terminal.result(result, () =>
    result.outcome === 'found' ? `${result.commit}  ${printable(result.version.summary)}` : '',
  )
  terminal.notice(`${t('evidence.bisect.steps', { count: result.steps })} · ${costOf(t, [result.usage])}`)
  if (result.outcome !== 'found') {
    terminal.notice(t(`evidence.bisect.${result.outcome}`), 'yellow')
    process.exitCode = EXIT.failed
  } else if (!result.steady) terminal.notice(t('evidence.bisect.unsteady'), 'yellow')
  else terminal.notice(t('evidence.bisect.undoWith', { command: undoCommand(agentId, result.commit) }))
}

export async function importAgent(invocation: Invocation<{ name?: string; yes?: boolean }>): Promise<void> {
  const {
    app,
    terminal,
    args: [source = ''],
    options,
  } = invocation
  const { t } = terminal
  const status = createStatusLine()
  app.on('evidence.progress', ({ done, total }) => status.show(t('evidence.import.progress', { done, total })))
  const preview = await cancelledOnInterrupt(app.api.evidence, (runId) =>
    app.api.evidence.previewImport({ runId, source }),
  ).finally(status.clear)
  const { importId } = preview
  for (const path of preview.files.filter((file) => /^(persona|principles)\.md$/.test(file))) {
    terminal.notice(path, 'bold')
    terminal.notice((await app.api.evidence.importFile({ importId, path })).after ?? '', 'reset')
  }
  describeImport(terminal, preview)
  if (!(await confirmed(invocation, t('evidence.import.question', { name: printable(preview.name) })))) {
    throw fail('forbidden', 'evidence.errors.notConfirmed')
  }
  const imported = await cancelledOnInterrupt(app.api.evidence, (runId) =>
    app.api.evidence.import({ runId, importId, name: options.name }),
  )
  terminal.result(imported, () => t('evidence.import.done', imported))
}

function describeImport({ t, say, notice }: Terminal, preview: ImportPreview): void {
  const { versions, memories, checks, skills, leftBehind, notes, warnings } = preview
  const counts = Object.entries({ versions, memories, checks, skills: skills.length }) as ['versions', number][]
  notice(
    `${preview.name}: ${counts.map(([kind, count]) => t(`evidence.import.${kind}`, { count })).join(', ')}`,
    'bold',
  )
  for (const { name, hasCode } of skills)
    notice(`  ${hasCode ? t('evidence.import.withCode', { name }) : name}`, 'reset')
  if (leftBehind.length > 0) notice(`${t('evidence.import.leftBehind')}: ${leftBehind.join(', ')}`)
  for (const note of notes) notice(say(note), 'yellow')
  for (const { file, line, message, excerpt } of warnings)
    notice(`${file}:${line} ${say(message)}\n    ${excerpt}`, 'yellow')
}
