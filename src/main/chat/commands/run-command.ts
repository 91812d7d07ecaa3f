import type { TurnResult } from '../../../shared/contract/chats.ts'
import { failureOf, outcomeOf } from '../../../shared/errors.ts'
import type { Asker } from '../../base/tool.ts'
import type { SkillRecord } from '../../storage/stored-message.ts'
import { ownersTranslator } from '../../text/in-owners-language.ts'
import type { Conversation } from '../context/conversation.ts'
import { measure } from '../context/measure.ts'
import type { Hub } from '../hub.ts'
import type { Run } from '../running/run.ts'
import { askingIn } from '../running/run-tool.ts'
import { viewOf } from '../running/stored-conversation.ts'
import type { CommandContext, StartsTurn } from './command.ts'
import { type CommandLine, parseCommand } from './parse.ts'
import { startPrompt } from './prompt-command.ts'
import { startSkill, useSkill } from './skill-commands.ts'
import { commandNamed } from './table.ts'

export async function runCommand(
  hub: Hub,
  conversation: Conversation,
  { name, args }: CommandLine,
  run: Run,
): Promise<StartsTurn | void> {
  const { signal } = conversation
  const context: CommandContext = {
    conversation,
    args,
    t: (await ownersTranslator(hub.deps)).t,
    print: (content) => void conversation.transcript.append({ role: 'system', kind: 'output', content }),
    onCompacting: () => run.live.enter('compacting'),
  }
  const asker = { signal, ...askingIn(hub, run, { over: signal }) }
  const command = commandNamed(name)
  const turn = await (command ? command.run(context) : startSkillOrPrompt(context, name, asker))
  if (turn) return turn
  // Updates the context meter. Measuring fails when no model is set up, and the meter is then empty.
  const measured = await measure(conversation).catch(() => undefined)
  hub.store.chats.update(conversation.chatId, { context: measured })
}

async function startSkillOrPrompt(context: CommandContext, name: string, asker: Asker): Promise<StartsTurn> {
  try {
    return await startSkill(context, name)
  } catch (error) {
    const isUnknown = failureOf(error).kind === 'not-found'
    const turn = isUnknown && (await startPrompt(context, name, asker))
    if (!turn) throw error
    return turn
  }
}

/** The skills of a chat after `/<skill>` or `/use <skill>`. Nothing for other text, or if the agent has no such skill. */
export async function skillsStartedBy(conversation: Conversation, text: string): Promise<SkillRecord[] | undefined> {
  const line = parseCommand(text)
  const command = line && commandNamed(line.name)
  if (!line || (command && command.name !== 'use')) return undefined
  const context = { conversation, args: line.args }
  const started = await outcomeOf(async () => (command ? useSkill(context) : startSkill(context, line.name)))
  return started.ok && started.value?.turn === 'new' ? started.value.skillState : undefined
}

/** Answers a command that only prints, beside the turn that is running. Nothing for any other command. */
export async function printAside(
  hub: Hub,
  chatId: string,
  { name, args }: CommandLine,
): Promise<TurnResult | undefined> {
  const command = commandNamed(name)
  if (!command?.onlyPrints) return undefined
  const result: TurnResult = { chatId, ending: { reason: 'done' }, text: '', messages: [] }
  await command.run({
    conversation: viewOf(hub, chatId),
    args,
    t: (await ownersTranslator(hub.deps)).t,
    print(content) {
      result.messages.push(hub.post(chatId, { role: 'system', kind: 'output', content }))
      result.text = content
    },
    onCompacting() {},
  })
  return result
}
