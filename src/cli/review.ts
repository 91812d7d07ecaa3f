import { setTimeout as sleep } from 'node:timers/promises'
import type { App } from '../main/app.ts'
import type { Proposal, Version } from '../shared/contract/agents.ts'
import { agentOption } from '../shared/contract/names.ts'
import { failureOf, outcomeOf, PrenticeError } from '../shared/errors.ts'
import { editInEditor } from './edit-proposal.ts'
import { isYes, type Style, type Terminal, timeText } from './terminal.ts'

interface Reviewer {
  app: App
  terminal: Terminal
}

type Line = [style: Style, text: string]

const RISK_STYLES = { low: 'green', medium: 'yellow', high: 'red' } as const
const ADVICE_WAIT_MS = 3000

export const shortId = (commit: string): string => commit.slice(0, 7)

export const undoCommand = (agentId: string, commit: string): string =>
  `prentice agent undo ${shortId(commit)}${agentOption(agentId)}`

export function versionText({ commit, time, summary }: Version): string {
  return `${shortId(commit)}  ${timeText(time)}  ${summary}`
}

export function diffLines(diff: string): Line[] {
  let inHeader = false
  return diff.split('\n').map((line) => {
    inHeader = line.startsWith('diff --git') || (inHeader && !line.startsWith('@@'))
    const styles: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' }
    // Direction marks could make a line read as another.
    const shown = line
      .replace(/\r$/, '')
      .replace(/\p{Bidi_Control}/gu, (mark) => `<U+${mark.charCodeAt(0).toString(16)}>`)
    return [inHeader ? 'bold' : (styles[line.charAt(0)] ?? 'reset'), shown]
  })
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
    if (status === 'pending')
      for (const [style, text] of proposalLines(terminal, { ...proposal, diff })) terminal.notice(text, style)
    const hasRoutines = status === 'pending' && proposal.files.some((path) => path.startsWith('routines/'))
    const routines = hasRoutines ? await import('./routines/in-review.ts') : undefined
    await routines?.showProposedRoutines(reviewer, id)
    if (status === 'pending' && !yes) {
      if (routines && asks) terminal.notice(terminal.t('routines.cli.howToTry'))
      const answer = (await terminal.ask(terminal.t('gate.cli.askApply'))).toLowerCase()
      if (routines && /^t(ry)?$/.test(answer)) {
        await routines.tryProposedRoutines(reviewer, id)
        continue
      }
      if (/^e(dit)?$/.test(answer)) {
        const edited = await outcomeOf(() => editInEditor(reviewer.app.api, proposal))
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
