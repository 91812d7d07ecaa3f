import type { Answer, Question, Rule, ToolGroup } from '../../../shared/contract/tools.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { shortLine } from '../../../shared/shorten.ts'
import { contractHome, realPathOf } from '../../base/paths.ts'
import type { ToolsDeps } from '../deps.ts'
import { createQueues } from '../../base/queues.ts'
import { Refusal, Unanswered } from '../../base/define-tool.ts'
import type { ToolContext } from '../../base/tool.ts'
import type { ChatGrants } from './chat-grants.ts'
import type { RuleBook } from './rule-book.ts'

/** What a lasting answer would allow. */
export interface Grant {
  rule: Rule
  covers: Phrase
}

/** Something that needs the user's permission. With nothing but a question, it is asked every time. */
export interface PermissionRequest {
  question: Omit<Question, 'choices' | 'covers'>
  /** The `--allow` group that approves it in advance. */
  group?: ToolGroup
  /** Whether a trusted working folder allows it. */
  comesWithTrust?: boolean
  isCoveredBy?(rule: Rule): boolean
  chat?: Grant
  always?: Grant
}

export interface Permissions {
  /** The agent's rules, and what was allowed for this chat in its present folder. */
  rulesInForce(context: ToolContext): Promise<Rule[]>
  isGranted(request: PermissionRequest, context: ToolContext): Promise<boolean>
  /** Asks unless it is granted already, and throws `Refusal` on a no. */
  require(request: PermissionRequest, context: ToolContext): Promise<void>
}

export function createPermissions(deps: ToolsDeps, ruleBook: RuleBook, chatGrants: ChatGrants): Permissions {
  const inTurn = createQueues()
  const isSecretFree = (text: string): boolean => deps.secrets.redact(text) === text

  async function rulesInForce({ agent, chatId, cwd, scratchDir }: ToolContext): Promise<Rule[]> {
    // The agent is read again, so that a rule made or removed during this turn counts at once.
    const lasting = await ruleBook.of(await deps.agents.current(agent.id))
    const isHere = ({ folder }: Rule): boolean => (folder ?? realPathOf(scratchDir)) === realPathOf(cwd)
    return [...lasting, ...chatGrants.of(chatId).filter(isHere)]
  }

  async function isGranted(request: PermissionRequest, context: ToolContext): Promise<boolean> {
    if (request.group && context.allowed.includes(request.group)) return true
    return (await rulesInForce(context)).some(
      (rule) => request.isCoveredBy?.(rule) || (request.comesWithTrust && ruleBook.trusts(rule, context.cwd)),
    )
  }

  async function ask(request: PermissionRequest, context: ToolContext): Promise<void> {
    const grants = grantsFor(request, context)
    const lasting = Object.keys(grants) as Answer['choice'][]
    const { notes } = request.question
    const { choice, reason } = await context.ask({
      ...request.question,
      group: request.group,
      // The subject is never redacted: the user must see all that they approve.
      notes: isSecretFree(request.question.subject) ? notes : [...notes, phrase('tools.notes.holdsSecret')],
      choices: ['once', ...lasting, 'no'],
      covers: Object.fromEntries(lasting.map((name) => [name, grants[name]?.covers])),
    })
    if (context.signal.aborted) throw new Unanswered('It was stopped before it was allowed.')
    if (choice === 'no') {
      const said = reason?.trim() ? ` Reason: ${reason.trim()}` : ' Do not try another way; ask what to do instead.'
      throw new Refusal(`The user did not allow this.${said}`)
    }
    // An answer that was not on offer counts for this once.
    const grant = grants[choice]
    if (!grant) return
    if (choice === 'chat') {
      const folder = realPathOf(context.cwd)
      chatGrants.add(context.chatId, folder === realPathOf(context.scratchDir) ? grant.rule : { ...grant.rule, folder })
    } else {
      await ruleBook.add(context.agent.id, grant.rule, summaryOf(grant.rule))
    }
  }

  function grantsFor(request: PermissionRequest, context: ToolContext): Partial<Record<Answer['choice'], Grant>> {
    const { chat, always, comesWithTrust } = request
    const folder = realPathOf(context.cwd)
    const canLast = (grant: Grant): boolean => isSecretFree(grant.rule.value)
    const trust: Grant = {
      rule: { kind: 'trusted_folders', value: folder },
      covers: phrase('tools.covers.trust', { folder: contractHome(folder, deps.userHome) }),
    }
    return {
      ...(chat && canLast(chat) && { chat }),
      ...(always && canLast(always) && { always }),
      ...(comesWithTrust && folder !== realPathOf(context.scratchDir) && { 'trust-folder': trust }),
    }
  }

  return {
    rulesInForce,
    isGranted,
    async require(request, context) {
      if (await isGranted(request, context)) return
      // One question at a time, since its answer may settle those behind it.
      await inTurn(context.chatId, async () => {
        context.signal.throwIfAborted()
        if (!(await isGranted(request, context))) await ask(request, context)
      })
    },
  }
}

const MAX_SUMMARY_CHARS = 100

/** The start of a rule's value, on one line, for the agent's history. */
export function shortValueOf({ value }: Rule): string {
  return shortLine(value, MAX_SUMMARY_CHARS)
}

export function summaryOf(rule: Rule): Phrase {
  return phrase(`tools.added.${rule.kind}`, { value: shortValueOf(rule) })
}
