import type { AgentSummary, Proposal } from '../../shared/contract/agents.ts'
import { parseEffort } from '../../shared/effort.ts'
import { codeOf, failureOf } from '../../shared/errors.ts'
import { confirmed, type Invocation } from '../action.ts'
import { paintLines } from '../diff-lines.ts'
import { notConfirmed, proposalLines, reviewProposal, versionText } from '../review.ts'
import { showProposedRoutines } from '../routines/in-review.ts'
import { printable, type Terminal, timeText } from '../terminal.ts'
import { fullProposalId } from './proposal-id.ts'
import { intentOf, keepTurn, showTurn, undoTurn, waitingTurnOf } from './written-guidance.ts'

interface Options {
  yes?: boolean
  reason?: string
  limit?: number
  port?: number
  revoke?: boolean
}

type Call = Invocation<Options>

const argumentOf = ({ args }: Call): string => args[0] ?? ''
const proposalIdOf = (call: Call): Promise<string> => fullProposalId(call, argumentOf(call))

function printProposals(terminal: Terminal, proposals: Pick<Proposal, 'id' | 'risk' | 'intent'>[]): void {
  const line = ({ id, risk, intent }: (typeof proposals)[number]): string =>
    `${id}  ${terminal.t(`gate.risk.${risk}`)}  ${intent}`
  terminal.result(proposals, () => printable(proposals.map(line).join('\n')))
}

function printAgent({ terminal }: Call, agent: AgentSummary): void {
  terminal.result(agent, () => agent.id)
}

export async function pending({ app, terminal, agentId }: Call): Promise<void> {
  const turns = (await app.api.checkpoints.waiting()).map((turn) => ({
    ...turn,
    kind: 'files',
    status: 'pending',
    risk: 'medium' as const,
    intent: intentOf(terminal, turn),
  }))
  const proposals = [...(await app.api.agents.pending({ agentId })), ...turns]
  if (proposals.length === 0) terminal.notice(terminal.t('gate.cli.nonePending'))
  printProposals(terminal, proposals)
}

export async function discarded({ app, terminal, agentId }: Call): Promise<void> {
  printProposals(terminal, await app.api.agents.discarded({ agentId }))
}

export async function show(call: Call): Promise<void> {
  const { app, terminal } = call
  const turn = await waitingTurnOf(call)
  if (turn) return showTurn(call, turn)
  const proposal = await app.api.agents.proposalDiff({ id: await proposalIdOf(call) })
  terminal.result(proposal, () => paintLines(terminal, proposalLines(terminal, proposal)))
  if (proposal.files.some((path) => path.startsWith('routines/'))) await showProposedRoutines(call, proposal.id)
}

async function applyOrFail(call: Call, id: string): Promise<void> {
  const proposal = await reviewProposal(call, id, call.options)
  if (proposal.status !== 'applied') throw notConfirmed(call.terminal)
  call.terminal.result(proposal, () => proposal.commit ?? '')
}

export async function apply(call: Call): Promise<void> {
  const turn = await waitingTurnOf(call)
  return turn ? keepTurn(call, turn) : applyOrFail(call, await proposalIdOf(call))
}

/** One that is not confirmed is withdrawn, unless it waits for a conflict to be resolved. */
async function reverse(call: Call, kind: 'rollback' | 'undo'): Promise<void> {
  const { agents } = call.app.api
  const { id, analysis } = await agents[kind]({ agentId: call.agentId, commit: argumentOf(call) })
  try {
    await applyOrFail(call, id)
  } catch (error) {
    // Ctrl+C at the question aborts it.
    const wasDeclined = failureOf(error).key.startsWith('gate.cli.') || codeOf(error) === 'ABORT_ERR'
    const isPending = wasDeclined && (await agents.proposal({ id })).status === 'pending'
    if (isPending && analysis.problems.length === 0) await agents.reject({ id })
    throw error
  }
}

export const rollback = (call: Call): Promise<void> => reverse(call, 'rollback')
export const undo = (call: Call): Promise<void> => reverse(call, 'undo')

export async function reject(call: Call): Promise<void> {
  const { app, terminal, options } = call
  const turn = await waitingTurnOf(call)
  if (turn) return undoTurn(call, turn)
  const proposal = await app.api.agents.reject({ id: await proposalIdOf(call), reason: options.reason })
  terminal.notice(terminal.t('gate.cli.rejected', { id: proposal.id }))
  terminal.result(proposal, () => '')
}

export async function recover(call: Call): Promise<void> {
  const proposal = await call.app.api.agents.recover({ id: await proposalIdOf(call) })
  call.terminal.result(proposal, () => proposal.id)
}

export async function history({ app, terminal, agentId, options }: Call): Promise<void> {
  const { versions } = await app.api.agents.history({ agentId, limit: options.limit })
  terminal.result(versions, () => printable(versions.map(versionText).join('\n')))
}

export async function list({ app, terminal }: Call): Promise<void> {
  const agents = await app.api.agents.list()
  terminal.result(agents, () => printable(agents.map(({ id, name }) => `${id}  ${name}`).join('\n')))
}

export async function create(call: Call): Promise<void> {
  printAgent(call, await call.app.api.agents.create({ name: argumentOf(call) }))
}

export async function duplicate(call: Call): Promise<void> {
  printAgent(call, await call.app.api.agents.duplicate({ agentId: call.agentId, name: argumentOf(call) }))
}

export async function rename(call: Call): Promise<void> {
  printAgent(call, await call.app.api.agents.rename({ agentId: call.agentId, name: argumentOf(call) }))
}

export async function effort(call: Call): Promise<void> {
  const { t, result } = call.terminal
  const agent = await call.app.api.agents.setEffort({ agentId: call.agentId, effort: parseEffort(argumentOf(call)) })
  result(agent, () => t('models.effort.named', { effort: t(`models.effort.${agent.effort ?? 'usual'}`) }))
}

export async function remove(call: Call): Promise<void> {
  const { app, terminal } = call
  const id = argumentOf(call)
  if (!(await confirmed(call, terminal.t('gate.cli.askDelete', { id })))) throw notConfirmed(terminal)
  const deleted = await app.api.agents.delete({ agentId: id })
  terminal.notice(terminal.t('gate.cli.deleted', { id: deleted.trashId }))
  terminal.result(deleted, () => '')
}

export async function restore(call: Call): Promise<void> {
  const { agents } = call.app.api
  if (argumentOf(call)) return printAgent(call, await agents.restore({ trashId: argumentOf(call) }))
  const trash = await agents.trash()
  call.terminal.result(trash, () =>
    printable(trash.map(({ trashId, name, deletedAt }) => `${trashId}  ${name}  ${timeText(deletedAt)}`).join('\n')),
  )
}

export async function serve({ app, terminal, options }: Call): Promise<void> {
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve))
  const served = await app.api.agents.serve({ port: options.port })
  terminal.result(served, () => served.url)
  terminal.notice(terminal.t('gate.cli.serving'))
  terminal.notice(terminal.t('routines.cli.serving'))
  app.on('routines.notice', ({ title, body }) => terminal.notice(`${timeText(Date.now())}  ${title}: ${body}`, 'reset'))
  await app.api.routines.keepTime()
  await stopped
}

export async function token(call: Call): Promise<void> {
  const { app, terminal, options } = call
  const role = argumentOf(call) as 'owner' | 'member'
  if (options.revoke) {
    const result = await app.api.agents.revokeTokens({ role })
    return terminal.result(result, () => terminal.t('gate.cli.revoked', { count: result.revoked }))
  }
  const created = await app.api.agents.createToken({ role })
  terminal.result(created, () => created.token)
}
