import type { CacheMiss } from '../../../shared/contract/messages.ts'
import type { Addition, Told } from '../../storage/stored-prefix.ts'
import { clipToTokens } from '../../text/tokens.ts'
import { specOf } from '../context/active-skills.ts'
import { carriersIn } from '../context/carriers.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { addedParagraphs } from './added-text.ts'
import { digestOf, digestsOfTools } from './digest.ts'
import { DISPATCHER, describeLateTools } from './dispatcher.ts'
import { digestsOfCatalog, neededTools } from './head.ts'
import { carriedBy, headAndAdditions, lastIdOf, type Prefix, toldBy } from './prefix.ts'

const INSTRUCTION_TOKENS = 2000
const ANNOUNCED_SKILLS = 20
const DESCRIPTION_TOKENS = 100

/** What is new in one respect. A reason instead, where only a rewritten prefix gives the right answer. */
type News = (Partial<Pick<Addition, 'told' | 'carriers' | 'addsTools'>> & { texts?: string[] }) | CacheMiss

interface Comparison {
  conversation: Conversation
  frame: Frame
  prefix: Prefix
  told: Told
  needsRecall: boolean
}

/** Compares what the model was told with how things are. Nothing if they agree. */
export function newsSince(given: Omit<Comparison, 'told'>): Addition | CacheMiss | undefined {
  const comparison = { ...given, told: toldBy(given.prefix) }
  const all = [ofAgent, ofInstructions, ofCatalog, ofSkills, ofTools, ofLocalApi].map((compare) => compare(comparison))
  const reason = all.find((news) => typeof news === 'string')
  if (reason) return reason
  const news = all.filter((one) => typeof one !== 'string').filter(({ told }) => told)
  if (news.length === 0) return undefined
  const follows = lastIdOf(given.prefix)
  const told: Partial<Told> = Object.assign({}, ...news.map((one) => one.told))
  const text = news.flatMap(({ texts = [] }) => texts).join('\n\n')
  return {
    id: digestOf([follows, text, told]),
    follows,
    text,
    told,
    carriers: news.find(({ carriers }) => carriers)?.carriers ?? {},
    addsTools: news.find(({ addsTools }) => addsTools)?.addsTools,
  }
}

function ofAgent({ frame: { agent, agentChange, system }, told }: Comparison): News {
  if ('rewrite' in agentChange) return agentChange.rewrite
  if (told.agentCommit === agent.commit) return {}
  const added = agentChange.memories.map(({ path, lines }) => [`## ${path}`, ...lines].join('\n')).join('\n\n')
  // As much as the system prompt holds. More is left to `recall`.
  const shown = clipToTokens(added, system.memory.budget)
  const more = shown === added ? '' : '\n[There is more. Search it with recall.]'
  return { told: { agentCommit: agent.commit }, texts: added ? [`New in your memory:\n\n${shown}${more}`] : [] }
}

function ofInstructions({ frame, told }: Comparison): News {
  const before = new Map(Object.entries(told.instructions))
  const after = new Map(frame.instructions.map(({ name, text }) => [name, text]))
  const texts: string[] = []
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old = '', now = ''] = [before.get(name), after.get(name)]
    if (old === now) continue
    const added = addedParagraphs(old, now)?.join('\n\n')
    if (!added || clipToTokens(added, INSTRUCTION_TOKENS) !== added) return 'folder'
    texts.push(`New in the instructions for this folder, from ${name}:\n\n${added}`)
  }
  return texts.length > 0 ? { texts, told: { instructions: Object.fromEntries(after) } } : {}
}

function ofCatalog({ frame, prefix, told }: Comparison): News {
  const catalog = digestsOfCatalog(frame)
  const news = frame.catalog.listed.filter(({ name }) => told.catalog[name] !== catalog[name])
  if (news.length === 0) return {}
  if (!prefix.head.isOpen) return 'tools'
  const lines = news
    .slice(0, ANNOUNCED_SKILLS)
    .map(({ name, description }) => `${name}: ${clipToTokens(description, DESCRIPTION_TOKENS)}`)
  const others = news.slice(ANNOUNCED_SKILLS).map(({ name }) => name)
  if (others.length > 0) lines.push(`Also: ${others.join(', ')}`)
  return {
    texts: [['New or changed skills that select_skill can load:', ...lines].join('\n')],
    told: { catalog: Object.fromEntries(news.map(({ name }) => [name, catalog[name] ?? ''])) },
  }
}

function ofSkills({ conversation, frame, prefix, told }: Comparison): News {
  const before = new Map(Object.entries(told.skills))
  if (before.keys().some((name) => !frame.skills.some((skill) => skill.name === name))) return 'unloaded'
  const [carrying, carried] = [carriersIn(conversation.transcript), carriedBy(prefix)]
  const carriers: Addition['carriers'] = {}
  const texts: string[] = []
  const changed: [string, string][] = []
  for (const { name, record, sent, text } of frame.skills) {
    const [old, carrier] = [before.get(name), carrying.get(record.name)]
    if (carrier && !carried.has(carrier.id)) carriers[carrier.id] = name
    else if (old === sent) continue
    else if (old === undefined) texts.push(`The skill ${name} is now active. Its instructions:\n\n${sent}`)
    // One that is clipped fills the whole budget for skills, and there is no room for it twice.
    else if (sent !== text) return 'room'
    else if (wasToldBefore(prefix, name, sent)) return 'taken-back'
    else texts.push(editOf(name, old, sent))
    changed.push([name, sent])
  }
  return changed.length > 0 ? { texts, carriers, told: { skills: Object.fromEntries(changed) } } : {}
}

/** A skill that returns to an earlier text has had an edit undone. */
function wasToldBefore(prefix: Prefix, name: string, text: string): boolean {
  return headAndAdditions(prefix).some(({ told }) => told.skills?.[name] === text)
}

function editOf(name: string, before: string, after: string): string {
  // With a line gone or the order changed, only the whole text is clear.
  const added = addedParagraphs(before, after)
  if (added) return `The skill ${name} has these new or longer passages:\n\n${added.join('\n\n')}`
  return `The skill ${name} has changed. These instructions replace its earlier ones:\n\n${after}`
}

function ofTools({ frame, prefix, told, needsRecall }: Comparison): News {
  const needed = neededTools(frame, needsRecall)
  const digests = digestsOfTools(needed)
  const late = needed.filter(({ name }) => told.tools[name] !== digests[name])
  if (late.length === 0) return {}
  const tools = digestsOfTools(late)
  if (frame.model.takesLateTools) {
    // No provider lets an addition redefine a tool.
    if (late.some(({ name }) => Object.hasOwn(told.tools, name))) return 'tools'
    return { told: { tools }, addsTools: late.map(specOf) }
  }
  const hasDispatcher = prefix.head.tools.some(({ name }) => name === DISPATCHER.name)
  return hasDispatcher ? { told: { tools }, texts: [describeLateTools(late)] } : 'tools'
}

function ofLocalApi({ frame: { system }, told }: Comparison): News {
  return system.localApi && !told.hasLocalApi ? { told: { hasLocalApi: true }, texts: [system.localApi] } : {}
}
