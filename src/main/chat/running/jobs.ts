import type { Draft, Ending } from '../../../shared/contract/chats.ts'
import { type Failure, failureOf, PrenticeError } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { type NewMessage, newNote, type SkillRecord } from '../../storage/stored-message.ts'
import type { Queued } from '../../storage/unsent-rows.ts'
import { type CommandLine, parseCommand } from '../commands/parse.ts'
import { offerProjectServers } from '../commands/project-servers.ts'
import { runCommand } from '../commands/run-command.ts'
import { yieldToEventLoop } from '../context/conversation.ts'
import { measure } from '../context/measure.ts'
import { localZone } from '../context/times.ts'
import type { Hub } from '../hub.ts'
import { provisionalTitle } from '../titles.ts'
import { runInlineCommands } from '../turn/inline-commands.ts'
import { runTurn } from '../turn/loop.ts'
import { deliverOutcomes, liveHost } from './live-host.ts'
import { savingPartialReplies } from './partial-reply.ts'
import { lastReplyIdOf, type Run } from './run.ts'
import { conversationOf, viewOf } from './stored-conversation.ts'
import { withPagePictures } from './scanned-pages.ts'

export interface Outcome {
  ending: Ending
  /** False for a command that starts no turn, which leaves the chat's last ending, and so its Retry button, alone. */
  wasTurn: boolean
  /** It stopped so that the next message can take over. */
  isSteered?: boolean
}

export type Job = () => Promise<Outcome>

const GO_ON = 'Your last reply was cut off. The user asks you to go on from exactly where it ended.'

/** Asks the model from where the transcript stands. */
export function turnJob(hub: Hub, run: Run): Job {
  return async () => {
    const conversation = conversationOf(hub, run)
    const host = liveHost(hub, run, conversation)
    const turn = savingPartialReplies(hub, run.chatId, host, async (saving) => {
      await offerProjectServers(conversation)
      await runInlineCommands(conversation, saving)
      return runTurn(conversation, saving)
    })
    const { reason } = await turn.finally(() => hub.deps.checkpoints.endTurn(run.id, lastReplyIdOf(run)))
    if (reason === 'steered') return { ending: { reason: 'stopped' }, wasTurn: true, isSteered: true }
    await yieldToEventLoop(conversation)
    // Until now the meter shows the last request, which lacks the reply and the server's own count of tokens.
    run.context = await measure(viewOf(hub, run.chatId, conversation.signal)).catch(() => run.context)
    // Only a rehearsal's host declines to run a tool.
    return { ending: { reason } as Ending, wasTurn: true }
  }
}

/** Retry and Continue. */
export function resumeJob(hub: Hub, run: Run): Job {
  const last = Iterator.from(hub.store.messages.backwards(run.chatId)).find(
    (message) => message.role !== 'system' || message.kind === 'clear',
  )
  if (last?.role === 'assistant' && last.hasUnusableCall) return turnJob(hub, run)
  if (last?.role === 'assistant' && last.incomplete) {
    addToTranscript(hub, run, newNote('event', phrase('conversation.notes.goOn'), GO_ON))
  } else if (last?.role !== 'user' && last?.role !== 'tool') {
    addToTranscript(hub, run, newNote('notice', phrase('conversation.notes.nothingToResume')))
    return async () => ({ ending: { reason: 'done' }, wasTurn: true })
  }
  return turnJob(hub, run)
}

/** What a queued message asks for. An ordinary one is in the transcript by the time this returns. */
export function jobFor(hub: Hub, run: Run, queued: Queued): Job {
  // A task is a model's text, and slash commands are the user's.
  const line = !run.permissions.actingFor && parseCommand(queued.text)
  if (line) return () => commandJob(hub, run, { ...queued, line })
  take(hub, run, queued)
  return turnJob(hub, run)
}

function addToTranscript(hub: Hub, run: Run, message: NewMessage): void {
  const stored = hub.store.messages.append(run.chatId, message)
  run.added.push(stored)
  hub.announceMessage(run.chatId, stored)
}

/** Shows a failure that Retry cannot mend. */
export function warn(hub: Hub, run: Run, failure: Failure): void {
  addToTranscript(hub, run, newNote('warning', failure))
}

export function addRequest(hub: Hub, run: Run, { text, attachments }: Draft, skillState?: SkillRecord[]): void {
  const { chats } = hub.store
  const title = chats.get(run.chatId).title ? {} : provisionalTitle({ text, attachments })
  chats.update(run.chatId, { ...title, updatedAt: Date.now() })
  const { all, warnings } = withPagePictures(hub.store.attachments, run.chatId, attachments)
  addToTranscript(hub, run, {
    role: 'user',
    origin: run.origin.kind === 'user' ? undefined : run.origin,
    steers: run.hasTakenOver,
    content: text.toWellFormed(),
    attachments: all.length > 0 ? all : undefined,
    skillState,
    zone: localZone(),
  })
  for (const told of warnings) addToTranscript(hub, run, newNote('warning', told))
}

function take(hub: Hub, run: Run, queued: Queued, skillState?: SkillRecord[]): void {
  deliverOutcomes(hub, run.chatId, (message) => addToTranscript(hub, run, message))
  hub.store.atomically(() => {
    hub.store.unsent.unqueue(run.chatId, queued.id)
    addRequest(hub, run, queued, skillState)
  })
}

async function commandJob(hub: Hub, run: Run, queued: Queued & { line: CommandLine }): Promise<Outcome> {
  const { unsent } = hub.store
  const { chatId } = run
  // The turn that follows a command is returned without `await`, so that the `catch` sees only the command's errors.
  try {
    const next = await runCommand(hub, conversationOf(hub, run), queued.line, run)
    if (next?.turn === 'new') {
      const { text = queued.text, attachments = [] } = next.message ?? {}
      take(hub, run, { ...queued, text, attachments: [...queued.attachments, ...attachments] }, next.skillState)
      return turnJob(hub, run)()
    }
    unsent.unqueue(chatId, queued.id)
    return next ? resumeJob(hub, run)() : { ending: { reason: 'done' }, wasTurn: false }
  } catch (error) {
    const ending = endingOf(hub, run, error)
    hub.store.atomically(() => {
      unsent.unqueue(chatId, queued.id)
      if (ending.reason !== 'failed' && !queued.line.args) return
      // Back into the draft, so that neither Stop nor a typo in the command loses a long request.
      if (run.origin.kind === 'user' && !unsent.draft(chatId).text) unsent.saveDraft(chatId, queued)
      if (ending.reason === 'failed') warn(hub, run, ending.failure)
    })
    return { ending, wasTurn: false }
  }
}

export function endingOf({ deps }: Hub, run: Run, error: unknown): Ending {
  if (run.controller.signal.aborted) return { reason: run.haltedBy === 'app' ? 'interrupted' : 'stopped' }
  if (!(error instanceof PrenticeError)) deps.log.error('A turn failed', error)
  const redacted = (_: string, value: unknown) => (typeof value === 'string' ? deps.secrets.redact(value) : value)
  return { reason: 'failed', failure: JSON.parse(JSON.stringify(failureOf(error), redacted)) as Failure }
}
