import type { StoredUserMessage } from '../../storage/stored-message.ts'
import { type Fact, factsOf } from '../../text/facts.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { storedPrefix } from '../prefix/prefix.ts'
import { factsMatching } from './matching-facts.ts'
import { firstWithin } from './section.ts'

const MAX_FACTS = 10
/** Of the budget for memory. */
const SHARE = 0.4
const MAX_TOKENS = 600

/**
 * Gives the user's new message the facts that fit it and that the model has not been shown. They are stored with it, so
 * later requests repeat them exactly, for as long as memory holds them.
 */
export async function sendFacts({ transcript }: Conversation, frame: Frame): Promise<void> {
  const requests = (): StoredUserMessage[] => transcript.messages.filter((message) => message.role === 'user')
  const { agent } = frame
  const { shown, budget } = frame.system.memory

  const carriers = requests().filter(({ facts }) => facts?.length)
  const remembered = new Set(carriers.length > 0 ? factsOf(agent.memory).map(({ text }) => text) : [])
  for (const message of carriers) {
    const facts = message.facts?.filter(({ text }) => remembered.has(text))
    // Forgetting a fact rewrites the prefix in any case.
    if (facts?.length !== message.facts?.length) transcript.amend(message, { facts })
  }

  const last = transcript.newRequest
  if (!shown || !last || last.facts) return
  const sent = new Set(requests().flatMap(({ facts = [] }) => facts.map(({ text }) => text)))
  const inPrompt = promptHolds(transcript, frame)
  const isKnown = (fact: Fact): boolean => sent.has(fact.text) || inPrompt(fact)
  const best = (await factsMatching(agent, last.content)).slice(0, MAX_FACTS).filter((fact) => !isKnown(fact))
  const facts = firstWithin(best, Math.min(MAX_TOKENS, budget * SHARE))
  transcript.amend(last, { facts: facts.map(({ path, heading, text }) => ({ path, heading, text })) })
}

/** A long chat keeps the system prompt that it had, with an earlier choice of facts, and is told of new ones. */
function promptHolds({ recent }: Conversation['transcript'], { system, agentChange }: Frame): (fact: Fact) => boolean {
  const prefix = storedPrefix(recent)
  const isChosen = (fact: Fact): boolean => system.memory.shown?.has(fact) ?? true
  if (!prefix || 'rewrite' in agentChange) return isChosen
  const told = [
    prefix.head.system,
    ...prefix.additions.map(({ addition }) => addition.text),
    ...agentChange.memories.flatMap(({ lines }) => lines),
  ]
  // This request may yet be compacted, and then gets today's choice.
  return (fact) => isChosen(fact) && told.some((text) => text.includes(fact.text))
}
