import { type CodeReview, NEED_KINDS } from '../../shared/contract/skill-management.ts'
import type { ToolCard } from '../../shared/contract/tools.ts'
import { fail, outcomeOf } from '../../shared/errors.ts'
import { confirmed, type Invocation } from '../action.ts'
import type { Terminal } from '../terminal.ts'
import { showWarnings } from './warnings.ts'

export async function trust(call: Invocation<{ yes?: boolean; revoke?: boolean }>): Promise<void> {
  const { app, terminal, args, options, agentId, cwd } = call
  const ref = { agentId, cwd, skill: args[0] ?? '' }
  if (options.revoke) {
    await app.api.skills.distrust(ref)
    const name = ref.skill
    return terminal.result({ name, trusted: false }, () =>
      terminal.paint('reset', terminal.t('skillCode.distrusted', { name })),
    )
  }
  const review = await app.api.skills.reviewCode(ref)
  const { name, hash, needs, state } = review
  if (state === 'untrusted' || state === 'changed') {
    show(terminal, review)
    if (!(await app.api.tools.sandboxStatus({})).available) terminal.notice(terminal.t('skillCode.noSandbox'), 'red')
    if (!(await confirmed(call, terminal.t('skillCode.confirm')))) throw fail('forbidden', 'skillCode.notConfirmed')
    const { problem } = await app.api.skills.trust({ ...ref, hash })
    if (problem) terminal.notice(terminal.say(problem), 'yellow')
  }
  terminal.result({ name, trusted: true, hash, needs }, () =>
    terminal.paint('reset', terminal.t('skillCode.trusted', { name })),
  )
}

/** After a turn in which a skill's code waited for trust. A no leaves the chat as it is. */
export async function trustFromChat(
  call: Invocation,
  { agentId, cwd, name, path }: ToolCard & { kind: 'trust' },
): Promise<void> {
  const { terminal } = call
  const asking = { ...call, agentId, cwd, args: [path], options: {} }
  if (!terminal.interactive) return terminal.notice(terminal.t('plugins.cli.trustWith', { cwd, name }), 'yellow')
  if (!(await confirmed(asking, terminal.t('plugins.cli.trust', { name })))) return
  const outcome = await outcomeOf(() => trust(asking))
  if (!outcome.ok && outcome.failure.key !== 'skillCode.notConfirmed') terminal.failure(outcome.failure)
}

/** What it asks for comes last, next to the question. */
function show(terminal: Terminal, { files, packageFiles, warnings, needs, newNeeds }: CodeReview): void {
  const { t, notice } = terminal
  for (const { path, text, changed } of files) {
    notice(changed ? `${path} (${t('skillCode.fileChanged')})` : path, 'bold')
    notice(`${(text ?? t('skillCode.notText')).trimEnd().replace(/^/gm, '  │ ')}\n`, 'reset')
  }
  if (packageFiles > 0) notice(t('skillCode.packageFiles', { count: packageFiles }))
  showWarnings(terminal, warnings)
  const asked = NEED_KINDS.filter((kind) => needs[kind].length > 0)
  if (asked.length === 0) notice(t('skillCode.needsNothing'), 'reset')
  for (const kind of asked) {
    const items = needs[kind].map((need) => (newNeeds[kind].includes(need) ? `${need} (${t('skillCode.new')})` : need))
    notice(`${t(`skillCode.needs.${kind}`)}: ${items.join(', ')}`, 'yellow')
  }
}
