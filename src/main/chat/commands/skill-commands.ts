import { fail, failureOf, outcomeOf, unwrap } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { shortLine } from '../../../shared/shorten.ts'
import type { SkillRecord } from '../../storage/stored-message.ts'
import { activeRecords, unload, skillSetOf } from '../context/active-skills.ts'
import type { Conversation } from '../context/conversation.ts'
import { type CommandContext, ownersApi, type StartsTurn } from './command.ts'

const LISTED_SKILLS = 100
const DESCRIPTION_CHARS = 90

type Typed = Pick<CommandContext, 'conversation' | 'args'>

export async function listSkills({ conversation, args, t, print }: CommandContext): Promise<void> {
  const { deps, folder } = conversation
  const agent = await conversation.agent()
  await deps.skills.catchUp()
  const { skills, total } = await ownersApi(conversation).skills.page({
    agentId: agent.id,
    cwd: folder,
    query: args,
    status: 'ready',
    limit: LISTED_SKILLS,
  })
  const active = (await activeRecords(conversation, agent)).map(({ name }) => name)
  const width = Math.min(30, Math.max(...skills.map(({ name }) => name.length)))
  const lines = skills.map(
    ({ name, description }) => `${name.padEnd(width)}  ${shortLine(description, DESCRIPTION_CHARS)}`,
  )
  if (total === 0) lines.push(t('common.noMatches'))
  if (total > skills.length) lines.push(t('conversation.output.moreSkills', { more: total - skills.length }))
  if (active.length > 0) lines.push('', t('conversation.output.active', { names: active.join(', ') }))
  print(lines.join('\n'))
}

export async function useSkill({ conversation, args }: Typed): Promise<StartsTurn | void> {
  const [, word, rest = ''] = /^(\S+)\s*(.*)$/s.exec(args) ?? []
  if (!word) throw fail('invalid', 'conversation.errors.nameASkill', { command: 'use' })
  const { name, request, skillState } = await loadNamed(conversation, word, rest)
  if (request) return { turn: 'new', skillState }
  conversation.transcript.note('event', phrase('conversation.notes.skillLoaded', { name }), skillState)
}

/** `/<skill> [request]`. */
export async function startSkill({ conversation, args }: Typed, name: string): Promise<StartsTurn> {
  try {
    return { turn: 'new', skillState: (await loadNamed(conversation, name, args)).skillState }
  } catch (error) {
    const isUnknown = failureOf(error).kind === 'not-found'
    throw isUnknown ? fail('not-found', 'conversation.errors.noSuchCommand', { name }) : error
  }
}

export async function dropSkill({ conversation, args }: CommandContext): Promise<void> {
  if (!args) throw fail('invalid', 'conversation.errors.nameASkill', { command: 'drop' })
  const active = await activeRecords(conversation, await conversation.agent())
  const record = active.find(({ name }) => name.toLowerCase() === args.toLowerCase())
  if (!record) throw fail('not-found', 'conversation.errors.notActive', { name: args })
  unload(conversation.transcript, record, phrase('conversation.notes.skillDropped', { name: record.name }))
}

interface Loaded {
  name: string
  request: string
  skillState: SkillRecord[]
}

/** Names such as `Error Handling` hold spaces, so the longest one that starts the line is meant. */
async function loadNamed(conversation: Conversation, word: string, rest: string): Promise<Loaded> {
  // The single word is tried first, since loading also refreshes the list of names used below.
  const byWord = await outcomeOf(() => load(conversation, word, rest))
  if (!rest) return unwrap(byWord)
  const line = `${word} ${rest}`
  const { id: agentId } = await conversation.agent()
  const text = line.split(/\s+/, 2).join(' ')
  const similar = await ownersApi(conversation).skills.complete({ agentId, cwd: conversation.folder, text })
  const startsLine = (name: string) => {
    const start = line.slice(0, name.length + 1).trimEnd()
    return start.toLowerCase() === name.toLowerCase()
  }
  const [longest] = similar
    .map(({ name }) => name)
    .filter((name) => name.length > word.length && startsLine(name))
    .toSorted((one, other) => other.length - one.length)
  return longest ? load(conversation, longest, line.slice(longest.length).trim()) : unwrap(byWord)
}

async function load(conversation: Conversation, wanted: string, request: string): Promise<Loaded> {
  const { deps, transcript, withoutServers, signal } = conversation
  await deps.skills.catchUp()
  const skillSet = await skillSetOf(conversation, await conversation.agent())
  const args = request || undefined
  const { name } = await skillSet.load(wanted, { by: 'user', args, withoutServers, signal })
  return { name, request, skillState: transcript.skillsWith({ name, by: 'user', args }) }
}
