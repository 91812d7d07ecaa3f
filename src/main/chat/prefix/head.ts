import type { CacheMiss } from '../../../shared/contract/messages.ts'
import type { ToolSpec } from '../../base/tool.ts'
import { MAX_TOOLS } from '../../models/service.ts'
import type { Head } from '../../storage/stored-prefix.ts'
import { specOf, toolsOf } from '../context/active-skills.ts'
import { carriersIn } from '../context/carriers.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { RECALL } from '../turn/recall.ts'
import { digestOf, digestsOfTools } from './digest.ts'
import { DISPATCHER } from './dispatcher.ts'

const LOADED_EARLIER = '(Loaded earlier in this chat. It is not a new request: do not repeat work that is done.)\n\n'

export interface HeadOptions extends Pick<Head, 'isOpen' | 'droppedImages'> {
  reason: CacheMiss
  needsRecall: boolean
  /** The last addition that it does away with, if any. */
  replaces?: string
}

export function basisOf({ transcript, folder }: Conversation, { model, effort, agent }: Frame): Head['basis'] {
  const { summary, kept, leftOutThrough } = transcript
  return {
    // With most providers a change of effort loses the cache too.
    model: [model.ref.provider, model.ref.model, effort].join('/'),
    agent: agent.id,
    folder,
    compaction: summary ? digestOf([summary.id, summary.content, kept.map(({ id }) => id)]) : '',
    room: String(leftOutThrough ?? ''),
  }
}

/** The tools that the model must be able to call, besides `select_skill`. */
export function neededTools({ catalog, skills }: Frame, needsRecall: boolean): ToolSpec[] {
  const reserved = [catalog.selector, catalog.finder, RECALL, DISPATCHER].map((tool) => tool?.name)
  return [
    ...(catalog.finder ? [catalog.finder] : []),
    ...toolsOf(skills).filter(({ name }) => !reserved.includes(name)),
    ...(needsRecall ? [RECALL] : []),
  ]
}

export function digestsOfCatalog({ catalog: { listed } }: Frame): Record<string, string> {
  return Object.fromEntries(listed.map(({ name, description }) => [name, digestOf(description)]))
}

/** The start of a request that says everything as it is now. */
export function createHead(conversation: Conversation, frame: Frame, options: HeadOptions): Head {
  const { transcript } = conversation
  const { catalog, skills, model, system } = frame
  const { reason, isOpen, droppedImages, replaces } = options
  const tools = neededTools(frame, options.needsRecall || isOpen)
  if (isOpen && !model.takesLateTools) {
    const unselected = frame.coreTools.filter(({ name }) => !tools.some((tool) => tool.name === name))
    tools.push(...unselected.slice(0, Math.max(0, MAX_TOOLS - tools.length - 2)), DISPATCHER)
  }
  const declared = [isOpen ? catalog.openSelector : catalog.selector, ...tools].map(specOf)

  const carrying = carriersIn(transcript)
  const carriers: Head['carriers'] = {}
  const skillsInSystem: Head['skillsInSystem'] = []
  const lead = (transcript.summary ?? transcript.leftOutThrough) ? LOADED_EARLIER : ''
  for (const { name, record } of skills) {
    const carrier = carrying.get(record.name)
    if (carrier) carriers[carrier.id] = name
    else skillsInSystem.push({ name, heading: `# Active skill: ${name}\n\n${lead}` })
  }

  const basis = basisOf(conversation, frame)
  const texts = Object.fromEntries(skills.map(({ name, sent }) => [name, sent]))
  const inSystem = skillsInSystem.map(({ name }) => texts[name])
  return {
    id: digestOf([basis, system.text, inSystem, declared, droppedImages, replaces]),
    reason,
    basis,
    system: system.text,
    skillsInSystem,
    tools: declared,
    isOpen,
    droppedImages,
    carriers,
    told: {
      agentCommit: frame.agent.commit,
      hasLocalApi: system.localApi !== '',
      instructions: Object.fromEntries(frame.instructions.map(({ name, text }) => [name, text])),
      skills: texts,
      tools: digestsOfTools(tools),
      catalog: digestsOfCatalog(frame),
    },
  }
}
