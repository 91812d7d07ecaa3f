import { Blocks, File, Folder, type LucideIcon, Plug, SquareSlash } from 'lucide-react'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import { api } from '../../lib/api.ts'
import { descriptionOf } from '../../skills/description.ts'
import type { OpenChat } from '../state/open-chat.ts'
import type { Trigger } from './trigger.ts'

export interface Suggestion {
  value: string
  icon: LucideIcon
  usage?: string
  description?: Phrase | string
}

export async function suggestionsFor({ kind, query }: Trigger, open: OpenChat): Promise<Suggestion[]> {
  const { chat } = open.store.getState()
  const matches = (name: string): boolean => name.toLowerCase().startsWith(query.toLowerCase())

  async function skills(): Promise<Suggestion[]> {
    const found = await api.skills.complete({ agentId: chat?.agentId, cwd: chat?.cwd ?? chat?.scratchDir, text: query })
    return found.map((skill) => ({ value: skill.name, icon: Blocks, description: descriptionOf(skill) }))
  }

  switch (kind) {
    case 'command': {
      const [commands, startable, prompts] = await Promise.all([
        api.chats.commands(),
        skills(),
        chat ? api.tools.mcpPrompts({ agentId: chat.agentId, text: query }) : [],
      ])
      return [
        ...commands
          .filter(({ name }) => matches(name))
          .map(({ name, usage, description }) => ({ value: name, icon: SquareSlash, usage, description })),
        ...startable.filter(({ value }) => !commands.some(({ name }) => name === value)),
        ...prompts
          .filter(({ name }) => !startable.some(({ value }) => value === name))
          .map(({ name, usage, description }) => ({ value: name, icon: Plug, usage, description })),
      ]
    }
    case 'skill':
      return skills()
    case 'active-skill':
      return (chat?.context?.skills ?? []).filter(matches).map((value) => ({ value, icon: Blocks }))
    case 'path': {
      const paths = chat ? await api.chats.completePath({ chatId: chat.id, query }) : []
      return paths.map((value) => ({ value, icon: value.endsWith('/') ? Folder : File }))
    }
  }
}
