import type { RunningSubagent } from '../../../shared/contract/chats.ts'
import type { ToolContext, ToolResult } from '../../base/tool.ts'
import type { StoredChat } from '../../storage/chat-rows.ts'
import type { Hub } from '../hub.ts'
import { startTurn } from '../running/requests.ts'
import type { Run } from '../running/run.ts'
import type { TurnPermissions } from '../service.ts'
import { provisionalTitle } from '../titles.ts'
import { reportOf } from './report.ts'
import { chooseRole } from './roles.ts'

const MAX_TASKS_IN_TURN = 100

interface Task {
  prompt: string
  description?: string
  agent?: string
  resume?: string
}

/** Runs a task as a turn of a child chat, shows it in the parent's turn, and gives its report. */
export async function delegate(hub: Hub, task: Task, context: ToolContext): Promise<ToolResult> {
  const run = hub.runs.get(context.chatId)
  const { callId, turn, signal } = context
  if (!run || !callId || !turn) throw new Error('No subagent can start here. Do the job yourself.')
  if (++run.tasks > MAX_TASKS_IN_TURN) {
    throw new Error(
      `A turn starts at most ${MAX_TASKS_IN_TURN} subagents. Tell the user what is done and what is left.`,
    )
  }
  const chosen = task.resume ? undefined : await chooseRole(hub, context, task.agent)
  signal.throwIfAborted()

  const { chats } = hub.store
  const { id: parentId, recentSkills, calibration } = chats.get(context.chatId)
  // The chat's own folder may have been changed since the turn began.
  const cwd = context.cwd === context.scratchDir ? undefined : context.cwd
  const place = { cwd, parent: { chatId: parentId, replyId: turn.replyId, callId } }
  const child = hub.store.atomically(() => {
    if (!chosen) return chats.update(idleChild(hub, parentId, task.resume).id, place)
    const { title } = provisionalTitle({ text: task.description?.trim() || task.prompt, attachments: [] })
    // With the parent's recent skills its catalog is the same, which the provider may have cached.
    return chats.update(chats.insert(chosen).id, { ...chosen, ...place, title, recentSkills, calibration })
  })

  const stopShowing = showProgress(hub, run, callId, child)
  try {
    const { ended } = startTurn(hub, {
      chatId: child.id,
      text: task.prompt,
      origin: { kind: 'chat', chatId: parentId },
      permissions: permissionsFrom(run, context, child),
      signal,
    })
    return reportOf(hub, child.id, (await ended).ending)
  } finally {
    stopShowing()
  }
}

function idleChild({ store, runs }: Hub, parentId: string, id: string | undefined): StoredChat {
  const child = store.chats.childrenOf(parentId).find((chat) => chat.id === id && !chat.deletedAt)
  if (!child) throw new Error(`This chat has no subagent ${id}. Leave resume out to start a new one.`)
  if (runs.has(child.id)) throw new Error(`The subagent ${id} is still working. Wait for its report.`)
  return child
}

/** The child acts as its parent's call does, so it has no rule, grant or approval of its own. */
function permissionsFrom(run: Run, context: ToolContext, { title: askedBy, role }: StoredChat): TurnPermissions {
  const { chatId, messageId, turn, agent, warn } = context
  // A task often points at a file of the skill that the parent follows.
  const activeSkills = [
    ...context.activeSkills,
    ...(role?.folder ? [{ name: role.name ?? '', folder: role.folder }] : []),
  ]
  return {
    ...run.permissions,
    actingFor: { chatId, messageId, turn, agent, activeSkills, warn },
    askThrough: {
      ask: (question, signal) => context.ask({ ...question, askedBy }, signal),
      askForm: (form, signal) => context.askForm({ ...form, askedBy }, signal),
    },
  }
}

function showProgress({ deps }: Hub, { live }: Run, callId: string, { id, title, role }: StoredChat): () => void {
  let shown: RunningSubagent = { callId, chatId: id, title, agent: role?.name, steps: 0, isRunning: true }
  const show = (changes: Partial<RunningSubagent>) => live.showSubagent((shown = { ...shown, ...changes }))
  show({})
  let calls: NonNullable<RunningSubagent['lastCall']>[] = []
  const stops = [
    deps.events.on('chats.message', ({ chatId, message }) => {
      if (chatId !== id || message.role !== 'assistant' || message.toolCalls.length === 0) return
      calls = message.toolCalls
      show({ steps: shown.steps + calls.length, lastCall: calls[0] })
    }),
    deps.events.on('chats.turn', ({ chatId, turn }) => {
      const running = chatId === id ? calls.find((call) => call.id === turn.tool?.callId) : undefined
      if (running && running !== shown.lastCall) show({ lastCall: running })
    }),
  ]
  return () => {
    for (const stop of stops) stop()
    show({ isRunning: false })
  }
}
