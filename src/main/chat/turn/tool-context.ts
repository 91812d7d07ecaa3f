import type { ToolContext } from '../../base/tool.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'

/** The answers when nobody is there to ask. */
export const NOBODY: Pick<ToolContext, 'ask' | 'askForm'> = {
  ask: async () => ({ choice: 'no', reason: 'Nobody is there to answer. Say what you needed permission for.' }),
  askForm: async () => ({ action: 'cancel' }),
}

/** A tool's context with nothing approved, nobody to ask and nobody watching. */
export function unattendedContext(conversation: Conversation, { agent, skills }: Frame): ToolContext {
  const { chatId, transcript, folder, scratchDir, signal } = conversation
  return {
    chatId,
    messageId: transcript.request?.id ?? 0,
    agent,
    cwd: folder,
    scratchDir,
    activeSkills: skills.flatMap(({ name, folder, plugin }) => [
      { name, folder },
      ...(plugin ? [{ name, folder: plugin }] : []),
    ]),
    allowed: [],
    signal,
    ...NOBODY,
    onOutput() {},
  }
}
