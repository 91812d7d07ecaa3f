import type { Asker } from '../../base/tool.ts'
import { skillSetOf } from '../context/active-skills.ts'
import type { CommandContext, StartsTurn } from './command.ts'

/** `/<server>:<prompt> [arguments]`. What the server makes of it is sent as the user's message, with its tools at hand. */
export async function startPrompt(
  { conversation, args }: CommandContext,
  name: string,
  asker: Asker,
): Promise<StartsTurn | undefined> {
  const { deps, store, chatId, transcript, signal } = conversation
  const agent = await conversation.agent()
  const prompt = await deps.tools.mcpPrompt(agent, name)
  if (!prompt) return undefined
  const skillSet = await skillSetOf(conversation, agent)
  const options = { by: 'state', signal } as const
  // A server has the longer name only where a skill has taken its own.
  const skill = await skillSet.load(`mcp:${prompt.server}`, options).catch(() => skillSet.load(prompt.server, options))
  const { text, images } = await prompt.fill(args, asker)
  const attachments = images.map((image) => store.attachments.addImage(chatId, name, image))
  return {
    turn: 'new',
    skillState: transcript.skillsWith({ name: skill.name, by: 'user' }),
    message: { text: deps.secrets.redactFor(chatId, text), attachments },
  }
}
