import type { FactChange, FactPage } from '../../../shared/contract/memory.ts'
import { fail } from '../../../shared/errors.ts'
import { shorten } from '../../../shared/shorten.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { termsOf } from '../../storage/search-text.ts'
import { type Fact, factsIn, factsOf, withFact } from '../../text/facts.ts'
import type { Gate } from '../gate.ts'
import { localisedIntent } from '../proposals/draft.ts'
import { commitSwitch } from '../proposals/propose.ts'
import { findVersion, withHistory } from '../store/history.ts'
import { type FactOrigins, factOriginsOf, readOlder } from './origins.ts'

const QUOTED_CHARS = 60

const fold = (text: string): string => text.normalize('NFKC').toLowerCase()

/** A version's facts, the pinned first and then the newest. */
export async function rankedFacts(gate: Gate, agent: AgentVersion): Promise<Fact[]> {
  const current = await gate.deps.agents.current(agent.id)
  return ranked(agent, current, await factOriginsOf(gate, current))
}

function ranked(agent: AgentVersion, current: AgentVersion, { commits }: FactOrigins): Fact[] {
  const ages = new Map(factsOf(current.memory).map(({ text }) => [text, commits.size]))
  for (const [age, text] of [...commits.keys()].entries()) ages.set(text, age)
  // Only a version that is being tried has facts which the agent lacks.
  const ageOf = ({ text }: Fact): number => ages.get(text) ?? -1
  // Among facts that are not dated yet, a later line is as a rule the newer.
  return factsOf(agent.memory).toSorted(
    (a, b) => Number(b.pinned) - Number(a.pinned) || ageOf(a) - ageOf(b) || b.start - a.start,
  )
}

export async function listFacts(
  gate: Gate,
  { agentId, query, limit }: { agentId: string; query: string; limit: number },
): Promise<FactPage> {
  const agent = await gate.deps.agents.current(agentId)
  const origins = await readOlder(gate, agent)
  const all = ranked(agent, agent, origins)
  const terms = termsOf(fold(query))
  const matching = all.filter(({ path, heading = '', text }) => {
    const searched = terms.length > 0 ? fold(`${path.slice('memory/'.length)} ${heading} ${text}`) : ''
    return terms.every((term) => searched.includes(term))
  })
  const facts = await withHistory(gate, agentId, async (head) => {
    const page: FactPage['facts'] = []
    for (const { path, heading, text, pinned } of matching.slice(0, limit)) {
      const commit = origins.commits.get(text) ?? (origins.unread ? undefined : agent.commit)
      page.push({ path, heading, text, pinned, version: commit ? await findVersion(gate, head, commit) : undefined })
    }
    return page
  })
  return { facts, matching: matching.length, total: all.length }
}

/** The owner's own edit: it is committed at once, and can be undone like any version. */
export async function changeFact(gate: Gate, { agentId, fact, change }: FactChange): Promise<{ commit: string }> {
  const kind = 'forget' in change ? 'forget' : 'text' in change ? 'edit' : change.pinned ? 'pin' : 'unpin'
  const quoted = 'text' in change ? change.text : fact.text
  const intent = await localisedIntent(gate, `recall.memory.intents.${kind}`, {
    fact: shorten(quoted, QUOTED_CHARS),
  })
  const { path } = fact
  const gone = fail('conflict', 'recall.memory.gone')
  if (!(await gate.deps.agents.current(agentId)).memory.some((file) => file.path === path)) throw gone
  return commitSwitch(gate, agentId, {
    intent,
    path,
    rewrite(file = '') {
      const copies = factsIn({ path, text: file }).filter(
        ({ text, heading }) => text === fact.text && heading === fact.heading,
      )
      if (copies.length === 0) throw gone
      // From the last, so that the places of the others hold.
      return copies.reduceRight(
        (text, copy) => withFact(text, copy, 'forget' in change ? undefined : { ...copy, ...change }),
        file,
      )
    },
  })
}
