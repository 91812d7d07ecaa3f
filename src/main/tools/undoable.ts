import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { causeOf } from '../../shared/errors.ts'
import { type Phrase, phrase } from '../../shared/i18n/phrase.ts'
import { realPathOf } from '../base/paths.ts'
import type { ToolContext } from '../base/tool.ts'
import { guidancePathsIn } from '../checkpoints/review/guidance.ts'
import type { Recording, TurnRef } from '../checkpoints/service.ts'
import { gitFoldersOutside } from '../git/repository-layout.ts'
import type { PermissionRequest } from './permissions/permissions.ts'
import { isCredential, isInPrenticeHome, locate, placesOf } from './permissions/places.ts'
import type { Toolbox } from './toolbox.ts'

/** What a program may write to besides the chat's own folders. */
export interface Reach {
  isSandboxed: boolean
  /** The paths that the owner approved for a code skill. */
  paths?: string[]
}

function turnOf({ turn, chatId, messageId, cwd }: ToolContext): TurnRef {
  return { id: `${chatId} ${messageId}`, chatId, messageId, replyId: 0, ...turn, folder: realPathOf(cwd) }
}

function foldersOf({ deps }: Toolbox, context: ToolContext, { isSandboxed, paths = [] }: Reach): string[] {
  const places = placesOf(deps, context)
  const { cwd, scratch, userHome } = places
  // No more can be watched of a program that may write anywhere, but the user's skills must not change unseen.
  const guidance = isSandboxed ? [] : guidancePathsIn(cwd, userHome)
  const all = [
    cwd,
    scratch,
    ...gitFoldersOutside(cwd, userHome),
    ...paths.map((path) => locate(path, places)),
    ...guidance,
  ]
  return all.filter((path) => !isInPrenticeHome(path, places) && !isCredential(path, places.credentials))
}

/** Runs a file tool's write, which says whether it wrote, so that the turn's Undo covers it. */
export async function writeUndoably(
  toolbox: Toolbox,
  path: string,
  context: ToolContext,
  write: () => boolean,
): Promise<boolean> {
  let file = path
  while (!existsSync(dirname(file))) file = dirname(file)
  const recording = await toolbox.deps.checkpoints.begin(turnOf(context), { file }, context.signal)
  if (recording.gap) context.warn?.(recording.gap)
  let isDeclined = false
  try {
    isDeclined = !write()
    return !isDeclined
  } finally {
    if (isDeclined) recording.cancel()
    else await end(toolbox, recording, context)
  }
}

/**
 * Gets permission for a command, and says in the question if Undo cannot cover it. Gives the request back if nobody
 * had to be asked, for `runUndoably`.
 */
export async function approveCommand(
  toolbox: Toolbox,
  request: PermissionRequest,
  reach: Reach,
  context: ToolContext,
): Promise<PermissionRequest | undefined> {
  const { deps, permissions } = toolbox
  if (await permissions.isGranted(request, context)) return request
  const gap = await deps.checkpoints.prepare(context.chatId, foldersOf(toolbox, context, reach)).catch(gapFrom)
  await permissions.require(gap ? withoutTrust(request, gap) : request, context)
  return undefined
}

/** A folder is trusted on the understanding that what is done in it can be undone. */
function withoutTrust(request: PermissionRequest, gap: Phrase): PermissionRequest {
  const { question } = request
  return { ...request, comesWithTrust: false, question: { ...question, notes: [...question.notes, gap] } }
}

const gapFrom = (error: unknown): Phrase => phrase('checkpoints.gaps.failed', { cause: causeOf(error) })

/** Runs a command, a code skill or an MCP call between two snapshots. `unasked` is from `approveCommand`. */
export async function runUndoably<Value>(
  toolbox: Toolbox,
  { unasked, ...reach }: Reach & { unasked?: PermissionRequest },
  context: ToolContext,
  run: () => Promise<Value>,
): Promise<Value> {
  const { deps, permissions } = toolbox
  const recording = await deps.checkpoints
    .begin(turnOf(context), { folders: foldersOf(toolbox, context, reach) }, context.signal)
    .catch((error): Recording => {
      context.signal.throwIfAborted()
      deps.closing.throwIfAborted()
      deps.log.error('A snapshot failed', error)
      return { gap: gapFrom(error), end: async () => {}, cancel() {} }
    })
  try {
    const request = recording.gap && unasked && withoutTrust(unasked, recording.gap)
    if (request && !(await permissions.isGranted(request, context))) {
      // What the user changes while the question is open is theirs, so the snapshot is taken again.
      recording.cancel()
      await permissions.require(request, context)
      return await runUndoably(toolbox, reach, context, run)
    }
    if (recording.gap) context.warn?.(recording.gap)
    return await run()
  } finally {
    await end(toolbox, recording, context)
  }
}

/** Records what changes while a job runs, apart from its turn. Gives the function to call when the job ends. */
export function followJob(toolbox: Toolbox, reach: Reach, job: number, context: ToolContext): Promise<() => void> {
  return toolbox.deps.checkpoints.followJob(turnOf(context), job, foldersOf(toolbox, context, reach)).catch((error) => {
    toolbox.deps.log.error('A snapshot failed', error)
    context.warn?.(gapFrom(error))
    return () => {}
  })
}

/** The call has happened, and the model must hear its result even if it could not be recorded. */
async function end({ deps }: Toolbox, recording: Recording, context: ToolContext): Promise<void> {
  try {
    await recording.end()
  } catch (error) {
    deps.log.error('Recording changes failed', error)
    context.warn?.(phrase('checkpoints.gaps.unrecorded', { cause: causeOf(error) }))
  }
}
