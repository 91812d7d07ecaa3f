import { mkdirSync } from 'node:fs'
import { Unanswered } from '../../base/define-tool.ts'
import type { ToolContext, ToolResult } from '../../base/tool.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Hub } from '../hub.ts'
import { whyCallBarred } from '../subagents/limits.ts'
import { STOPPED } from '../turn/answer-call.ts'
import type { TurnHost } from '../turn/host.ts'
import { NOBODY, unattendedContext } from '../turn/tool-context.ts'
import { lastReplyIdOf, type Run } from './run.ts'

/** How long Stop waits for a tool to wind down before going on without its result. */
const STOP_GRACE_MS = 3000

/** Runs a turn's tools for real, with its permissions, and gives up on one that outlasts Stop. */
export function createToolRunner(hub: Hub, run: Run, conversation: Conversation): TurnHost['runTool'] {
  const { deps } = hub
  const { chatId, live, permissions } = run
  const { actingFor } = permissions
  const { transcript, signal, role } = conversation
  const warnings = new Set<string>()

  return async (tool, args, frame, call) => {
    mkdirSync(conversation.scratchDir, { recursive: true })
    const callId = call?.id ?? live.turn.tool?.callId
    const unattended = unattendedContext(conversation, frame)
    const finished = new AbortController()
    const over = AbortSignal.any([signal, finished.signal])
    const isStreamed = () => live.turn.tool?.callId === callId
    const running = tool.run(args, {
      ...unattended,
      ...askingIn(hub, run, { callId, over }),
      callId,
      turn: { id: run.id, chatId, messageId: unattended.messageId, replyId: lastReplyIdOf(run) },
      allowed: permissions.allow,
      allowedPaths: permissions.allowedPaths,
      whyBarred: role && ((other) => whyCallBarred(role, tool, other, unattended)),
      warn(warning) {
        if (!over.aborted && !warnings.has(warning.text)) transcript.note('warning', warning)
        warnings.add(warning.text)
      },
      onOutput(text) {
        if (!over.aborted && isStreamed()) live.stream('output', deps.secrets.redact(text))
      },
      ...(actingFor && {
        ...actingFor,
        subagentId: chatId,
        activeSkills: [...actingFor.activeSkills, ...unattended.activeSkills],
      }),
    })
    const stopped = () => stoppedResult(isStreamed() ? live.turn.tool?.output : undefined)
    const givenUp = Promise.withResolvers<undefined>()
    // A subagent first waits for a tool of its own.
    const graceMs = tool.runsWith === 'subagents' ? 2 * STOP_GRACE_MS : STOP_GRACE_MS
    let grace: NodeJS.Timeout | undefined
    const onStop = () => void (grace = setTimeout(() => givenUp.resolve(undefined), graceMs))
    signal.addEventListener('abort', onStop)
    try {
      return (await Promise.race([running, givenUp.promise])) ?? stopped()
    } catch (error) {
      if (signal.aborted) return error instanceof Unanswered ? STOPPED : stopped()
      throw error
    } finally {
      finished.abort()
      signal.removeEventListener('abort', onStop)
      clearTimeout(grace)
      if (tool.writes) await deps.skills.catchUp().catch((error) => deps.log.error('Rescanning skills failed', error))
    }
  }
}

/** Where a call's questions go. They are taken back once it is `over`. */
export function askingIn(
  { deps }: Hub,
  { chatId, live, permissions: { attended, askThrough } }: Run,
  { callId, over }: { callId?: string; over: AbortSignal },
): Pick<ToolContext, 'ask' | 'askForm'> {
  const until = (withdrawn?: AbortSignal) => (withdrawn ? AbortSignal.any([over, withdrawn]) : over)
  return {
    ask(question, withdrawn) {
      if (over.aborted) return NOBODY.ask(question)
      if (askThrough) return askThrough.ask(question, until(withdrawn))
      if (attended) return live.questions.ask({ ...question, callId }, until(withdrawn))
      deps.events.emit('chats.refused', { chatId, question })
      return NOBODY.ask(question)
    },
    askForm(form, withdrawn) {
      if (askThrough) return askThrough.askForm(form, until(withdrawn))
      return attended ? live.questions.askForm({ ...form, callId }, until(withdrawn)) : NOBODY.askForm(form)
    },
  }
}

function stoppedResult(output: string | undefined): ToolResult {
  const soFar = output ? ` Its last output:\n${output}` : ''
  return {
    text: `The turn was stopped during this call, so it may have run in part.${soFar}`,
    isError: true,
    stopped: true,
  }
}
