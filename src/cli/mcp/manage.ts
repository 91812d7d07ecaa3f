import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { decodeText } from '../../main/text/decode.ts'
import { fail } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'
import { reviewProposal } from '../review.ts'
import { printable } from '../terminal.ts'
import { showLink } from './link.ts'

export async function list({ app, terminal, agentId }: Invocation): Promise<void> {
  const { t, paint } = terminal
  const servers = await app.api.tools.mcpServers({ agentId })
  const width = Math.max(...servers.map(({ name }) => name.length))
  const lines = servers.map(({ name, target, disabled, secrets, signIn }) => {
    const notes = [
      disabled && t('tools.settings.off'),
      secrets.some(({ isSet }) => !isSet) && t('tools.settings.needsSecret'),
      signIn === 'in' && t('mcp.signIn.done'),
    ]
    return `${paint('bold', name.padEnd(width))}  ${printable(target)}  ${paint('dim', notes.filter(Boolean).join(' · '))}`
  })
  terminal.result(servers, () => lines.join('\n') || t('mcp.cli.none'))
}

export async function add(invocation: Invocation<{ yes?: boolean }>): Promise<void> {
  const { app, agentId, args, options, cwd } = invocation
  const file = resolve(cwd, args[0] ?? '')
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw fail('not-found', 'common.errors.noSuchFile', { path: file })
  const { proposalId } = await app.api.tools.addMcpServers({ agentId, config: decodeText(await readFile(file), file) })
  const proposal = await reviewProposal(invocation, proposalId, options)
  if (proposal.status !== 'applied') {
    // Its keys are only in this process's memory, so it could not be applied whole later.
    if (proposal.status === 'pending') await app.api.agents.reject({ id: proposal.id })
    throw fail('forbidden', 'skillProblems.cli.notConfirmed')
  }
  invocation.terminal.result(proposal, () => '')
}

export async function remove({ app, terminal, agentId, args: [name = ''] }: Invocation): Promise<void> {
  const removed = await app.api.tools.removeMcpServer({ agentId, name })
  terminal.result(removed, () => printable(terminal.t('mcp.cli.removed', { server: name })))
}

export async function test({ app, terminal, agentId, args: [name = ''] }: Invocation): Promise<void> {
  const { tools } = await app.api.tools.testMcpServer({ agentId, name })
  const lines = [terminal.t('tools.settings.works', { count: tools.length }), ...tools]
  terminal.result({ tools }, () => printable(lines.join('\n')))
}

export async function login({ app, terminal, agentId, args: [name = ''] }: Invocation): Promise<void> {
  showLink(terminal, (await app.api.tools.startMcpSignIn({ agentId, name })).link)
  terminal.notice(terminal.t('mcp.cli.waiting'))
  await app.api.tools.awaitMcpSignIn({ agentId, name })
  terminal.result({ name, signIn: 'in' }, () => printable(terminal.t('mcp.cli.signedIn', { server: name })))
}

export async function logout({ app, terminal, agentId, args: [name = ''] }: Invocation): Promise<void> {
  await app.api.tools.signOutOfMcpServer({ agentId, name })
  terminal.result({ name, signIn: 'out' }, () => printable(terminal.t('mcp.cli.signedOut', { server: name })))
}
