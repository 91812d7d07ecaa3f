import { basename } from 'node:path'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { foldersFrom, HOLDS_NO_PROJECT, isFile } from '../../base/instruction-files.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import { newNote } from '../../storage/stored-message.ts'
import { clipPoint } from '../context/clip.ts'
import type { Conversation } from '../context/conversation.ts'
import { readInstructions } from '../context/project-instructions.ts'
import { instructionBudget } from '../context/system-prompt.ts'

/**
 * Adds the instructions of the subfolders that lead to these paths, unless the context has them. They go after the
 * results, as a message of the app's: that leaves the prefix alone, and a result is no instruction to the model.
 */
export async function addSubfolderInstructions(
  conversation: Conversation,
  paths: string[],
  window: number,
): Promise<void> {
  const { transcript, subfolderInstructions, chatId, parentId } = conversation
  for (const folder of new Set(paths.flatMap((path) => subfoldersTo(conversation, path)))) {
    const read =
      subfolderInstructions.get(folder) ??
      (await readInstructions({ ...conversation, chatId: parentId ?? chatId }, folder))
    subfolderInstructions.set(folder, read)
    const inPrompt = await conversation.instructions()
    const files = read.filter(({ text }) => !inPrompt.some((other) => other.text === text))
    if (files.length === 0) continue

    const names = files.map(({ name }) => name).join(', ')
    const whole = files.map(({ name, text }) => `# From ${name}\n\n${text}`).join('\n\n')
    const length = clipPoint(whole, instructionBudget(window))
    const shown =
      length === undefined ? whole : `${whole.slice(0, length).toWellFormed()}\n[For the rest, read ${names}.]`
    const content = `Follow these instructions for files in ${folder}.\n\n${shown}`
    if (transcript.messages.some((message) => message.content === content)) continue
    transcript.append(newNote('event', phrase('conversation.notes.instructionsRead', { names }), content))
  }
}

function subfoldersTo({ folder, deps }: Conversation, path: string): string[] {
  const top = realPathOf(folder)
  // What lies in a scratch folder was made or downloaded by the agent.
  if (!isInside(path, top) || isInside(path, realPathOf(deps.home.root))) return []
  const folders = foldersFrom(top, path).slice(1, isFile(path) ? -1 : undefined)
  const end = folders.findIndex((place) => HOLDS_NO_PROJECT.test(basename(place)))
  return end < 0 ? folders : folders.slice(0, end)
}
