import { setTimeout as sleep } from 'node:timers/promises'
import type { App } from '../main/app.ts'
import type { Proposal, Version } from '../shared/contract/agents.ts'
import { agentOption } from '../shared/contract/names.ts'
import { fail, failureOf, outcomeOf, PrenticeError } from '../shared/errors.ts'
import { diffLines, type Line, showLines } from './diff-lines.ts'
import { editInEditor } from './edit-proposal.ts'
import { showProposedRoutines, tryProposedRoutines } from './routines/in-review.ts'
import { isYes, type Style, type Terminal, timeText } from './terminal.ts'

interface Reviewer {
  app: App
  terminal: Terminal
}

const RISK_STYLES = { low: 'green', medium: 'yellow', high: 'red' } as const
const ADVICE_WAIT_MS = 3000

export const shortId = (commit: string): string => commit.slice(0, 7)

export const undoCommand = (agentId: string, commit: string): string =>
  `prentice agent undo ${shortId(commit)}${agentOption(agentId)}`

export const notConfirmed = ({ interactive }: Terminal): Error =>
  fail('conflict', interactive ? 'gate.cli.notApplied' : 'gate.cli.needsYes')

export function versionText({ commit, time, summary }: Version): string {
  return `${shortId(commit)}  ${timeText(time)}  ${summary}`
}

/** The intent, the risk and its reasons, the diff, and then what the reader should weigh. */
export function proposalLines({ t, say }: Terminal, proposal: Proposal & { diff: string }): Line[] {
  const { analysis, advice, undoes, risk, diff_metadata: size } = proposal
  const undone = undoes
    ? [t('gate.cli.undoes', { count: undoes.total }), ...undoes.versions.map((one) => `  ${versionText(one)}`)]
    : []
  if (undoes && undoes.total > undoes.versions.length) undone.push('  …')
  const contradictions = advice.state === 'ready' ? advice.contradictions : []
  const styled = (style: Style, texts: string[]): Line[] => texts.map((text) => [style, text])
  return [
    ['bold', proposal.intent],
    ...styled('reset', proposal.impact ? [proposal.impact] : []),
    [RISK_STYLES[risk], `${proposal.id}  ${t(`gate.risk.${risk}`)}  +${size.lines_added} -${size.lines_removed}`],
    ...styled('reset', [...analysis.reasons.map((reason) => `  ${say(reason)}`), ...undone, '']),
    ...diffLines(proposal.diff),
    ...styled('yellow', [
      ...analysis.warnings.map(say),
      ...contradictions.map((one) => t('gate.cli.contradiction', { replace: one })),
    ]),
    ...styled('red', analysis.problems.map(say)),
  ]
}

/**
 * Shows a proposal on stderr and applies it if the user agrees, or at once with `yes`.
 * It returns the proposal, which stays pending if the user declines or there is nobody to ask.
 */
export async function reviewProposal(reviewer: Reviewer, id: string, { yes = false } = {}): Promise<Proposal> {
  const { terminal } = reviewer
  const { agents } = reviewer.app.api
  const asks = !yes && terminal.interactive
  for (;;) {
    if (asks)
      await Promise.race([agents.advise({ id }).catch(failureOf), sleep(ADVICE_WAIT_MS, undefined, { ref: false })])
    const { diff, ...proposal } = await agents.proposalDiff({ id })
    const { hash, status } = proposal
    if (status === 'pending') showLines(terminal, proposalLines(terminal, { ...proposal, diff }))
    const hasRoutines = status === 'pending' && proposal.files.some((path) => path.startsWith('routines/'))
    if (hasRoutines) await showProposedRoutines(reviewer, id)
    if (status === 'pending' && !yes) {
      if (hasRoutines && asks) terminal.notice(terminal.t('routines.cli.howToTry'))
      const answer = (await terminal.ask(terminal.t('gate.cli.askApply'))).toLowerCase()
      if (hasRoutines && /^t(ry)?$/.test(answer)) {
        await tryProposedRoutines(reviewer, id)
        continue
      }
      if (/^e(dit)?$/.test(answer)) {
        const edited = await outcomeOf(() => editInEditor(reviewer.app.api, terminal, proposal))
        if (!edited.ok) terminal.failure(edited.failure)
        else if (edited.value.status === 'pending') return reviewProposal(reviewer, edited.value.id)
        else {
          terminal.notice(terminal.t('gate.cli.rejected', { id }))
          return edited.value
        }
        continue
      }
      if (!isYes(answer)) return proposal
      if (
        proposal.risk === 'high' &&
        (await terminal.ask(terminal.t('gate.cli.askHighRisk'))).toLowerCase() !== 'apply'
      )
        return proposal
    }
    try {
      const applied = await agents.apply({ id, hash, confirmHighRisk: true })
      const { agentId, commit = '' } = applied
      terminal.notice(
        terminal.t('gate.cli.applied', { commit: shortId(commit), command: undoCommand(agentId, commit) }),
        'green',
      )
      return applied
    } catch (error) {
      if (!(error instanceof PrenticeError) || error.failure.key !== 'gate.errors.changedSinceShown') throw error
      terminal.notice(terminal.say(error.failure), 'yellow')
    }
  }
}
