import { type AgentContents, IMPORT_PARTS, type ImportItem, type LeftBehind } from '../../shared/contract/importing.ts'
import { fail } from '../../shared/errors.ts'
import { chatProgressText, chatReportLines } from '../../shared/import-text.ts'
import { sizeText } from '../../shared/quantities.ts'
import { confirmed, type Invocation } from '../action.ts'
import { cancelledOnInterrupt, INTERRUPTED } from '../interrupt.ts'
import { createStatusLine } from '../models/status-line.ts'
import { reviewProposal } from '../review.ts'
import { printable, type Terminal } from '../terminal.ts'

type Import = Invocation<{ yes?: boolean; only?: string; newAgent?: string | true; withDeleted?: boolean }>

export async function importFrom(invocation: Import): Promise<void> {
  const { app, terminal, args, options } = invocation
  const { t, paint } = terminal
  if (!args[0]) {
    const found = await app.api.importing.find()
    terminal.result(found, () =>
      found.map(({ product, source }) => `${paint('bold', product.padEnd(15))} ${printable(source)}`).join('\n'),
    )
    return terminal.notice(t(found.length > 0 ? 'importing.cli.next' : 'importing.cli.none'))
  }
  const held = await app.api.importing.inspect({ source: args[0] })
  if (held.kind === 'agent') return importAgent(invocation, held)
  if (options.only || options.newAgent) throw fail('invalid', 'importing.cli.notForChats')
  if (!(await confirmed(invocation, t('importing.cli.askChats', { size: sizeText(held.bytes) }))))
    throw fail('forbidden', 'importing.cli.notConfirmed')
  return importChats(invocation, held.source)
}

async function importChats({ app, terminal, agentId, options }: Import, source: string): Promise<void> {
  const { t } = terminal
  const status = createStatusLine()
  app.on('importing.progress', (progress) => status.show(chatProgressText(t, progress)))
  const report = await cancelledOnInterrupt(app.api.importing, (runId) =>
    app.api.importing.chats({ source, agentId, withDeleted: options.withDeleted, runId }),
  ).finally(status.clear)
  terminal.result(report, () => printable(chatReportLines(t, report).join('\n')))
  list(terminal, t('importing.report.failed', { count: report.failed }), report.failures)
  if (report.cancelled || report.failed > 0) process.exitCode = report.cancelled ? INTERRUPTED : 1
}

async function importAgent(invocation: Import, contents: AgentContents): Promise<void> {
  const { app, terminal, options } = invocation
  const { t, say, notice } = terminal
  const chosen = choose(contents.items, options.only)
  for (const [part, items] of Map.groupBy(contents.items, (item) => item.part)) {
    notice(t(`importing.parts.${part}`), 'bold')
    for (const item of items)
      notice(`  [${chosen.has(item) ? 'x' : ' '}] ${item.id}${item.caution ? `  ${say(item.caution)}` : ''}`, 'reset')
  }
  const listLeft = (left: LeftBehind[]): void =>
    list(terminal, t('importing.agents.staysBehind', { count: left.length }), left)
  if (!options.yes && !terminal.interactive) {
    listLeft(contents.leftBehind)
    throw fail('forbidden', 'importing.cli.notConfirmed')
  }

  const name = options.newAgent === true ? contents.name : options.newAgent
  const agentId = name ? (await app.api.agents.create({ name })).id : invocation.agentId
  let commit: string | undefined
  try {
    const items = Array.from(chosen, ({ id }) => id)
    const proposed = await app.api.importing.propose({ source: contents.source, agentId, items })
    const { proposalId: id } = proposed
    if (id) {
      const reviewed = await reviewProposal(invocation, id, options)
      commit = reviewed.commit
      // Its secrets are held by this process, so it cannot wait for a later one.
      if (reviewed.status === 'pending') await app.api.agents.reject({ id: reviewed.id })
      if (!commit) throw fail('forbidden', 'importing.cli.declined')
    }
    const leftBehind = [...proposed.leftBehind, ...contents.leftBehind]
    listLeft(leftBehind)
    if (commit && chosen.values().some(({ part }) => part === 'schedules')) notice(t('importing.agents.routinesOff'))
    terminal.result({ agentId, commit, leftBehind }, () =>
      commit ? t('importing.cli.applied', { agentId }) : t('importing.agents.nothingNew'),
    )
  } finally {
    if (name && !commit) await app.api.agents.delete({ agentId })
  }
}

/** A part stands for its items without a caution. */
function choose(items: ImportItem[], only: string | undefined): Set<ImportItem> {
  const words = only?.split(',').map((word) => word.trim()) ?? IMPORT_PARTS
  const named = words.flatMap((word) => {
    if (IMPORT_PARTS.some((part) => part === word))
      return items.filter(({ part, caution }) => part === word && !caution)
    const item = items.find(({ id }) => id === word)
    if (!item) throw fail('not-found', 'importing.errors.noSuchItem', { id: word })
    return item
  })
  return new Set(named)
}

function list({ say, notice }: Terminal, title: string, entries: LeftBehind[]): void {
  if (entries.length > 0) notice(title, 'yellow')
  for (const { name, reason } of entries) notice(`  ${name}: ${say(reason)}`, 'reset')
}
