import type { CacheMiss } from '../../../shared/contract/messages.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { newNote, type StoredMessage } from '../../storage/stored-message.ts'
import type { Conversation } from '../context/conversation.ts'
import { addedLines } from './added-text.ts'
import { storedPrefix, toldBy } from './prefix.ts'

const LISTED_CHANGES = 10

/** How the agent differs from the version that the model was told of: by new memories alone, or by more. */
export type AgentChange = { memories: { path: string; lines: string[] }[] } | { rewrite: CacheMiss }

export async function agentChangeOf({ deps, transcript }: Conversation, agent: AgentVersion): Promise<AgentChange> {
  const prefix = storedPrefix(transcript.recent)
  const commit = prefix && toldBy(prefix).agentCommit
  if (!commit || commit === agent.commit) return { memories: [] }
  if (deps.agents.reversalsSince(agent.id, commit).length > 0) return { rewrite: 'taken-back' }
  // That version is gone if the chat has changed agents, or the agent's history was replaced.
  const told = await deps.agents.at(agent.id, commit).catch(() => undefined)
  if (told?.persona !== agent.persona || told.principles !== agent.principles) return { rewrite: 'agent' }

  const textsOf = ({ memory }: AgentVersion) => new Map(memory.map(({ path, text }) => [path, text]))
  const [before, after] = [textsOf(told), textsOf(agent)]
  const memories = []
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const lines = addedLines(before.get(path) ?? '', after.get(path) ?? '')
    if (!lines) return { rewrite: 'taken-back' }
    if (lines.length > 0) memories.push({ path, lines })
  }
  return { memories }
}

/** Tells the model of rollbacks and undos since its last reply, whichever chat the changes came from. */
export function tellOfReversals({ deps, store, chatId, transcript }: Conversation, agent: AgentVersion): void {
  const commitOf = (message: StoredMessage) =>
    message.role === 'assistant' ? message.agentCommit : message.reversalsThrough
  const last =
    transcript.recent.findLast(commitOf) ??
    (transcript.summary && Iterator.from(store.messages.backwards(chatId)).find(commitOf))
  const known = last && commitOf(last)
  if (!known || known === agent.commit) return
  for (const { intent, undoes } of deps.agents.reversalsSince(agent.id, known)) {
    const changes = undoes.versions
      .slice(0, LISTED_CHANGES)
      .map(({ commit, summary }) => `${JSON.stringify(summary)} (version ${commit.slice(0, 7)})`)
    if (undoes.total > changes.length) changes.push(`${undoes.total - changes.length} more`)
    const said = phrase('conversation.notes.takenBack', { intent })
    const content = `The owner took back ${changes.join(', ')}. That is no longer in force, whatever was said earlier in this chat.`
    transcript.append({ ...newNote('event', said, content), reversalsThrough: agent.commit })
  }
}
