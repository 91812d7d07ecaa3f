import type { Api } from '../shared/contract/index.ts'
import { call, type ModelServer, select, toolNames } from './model-server.ts'

export const FORMAL = {
  path: 'persona.md',
  old_text: 'Be clear, friendly and brief.',
  new_text: 'Be clear, formal and brief.',
}
export const CASUAL_GREETING = 'prompt: Hello\nexpect:\n  contains: hey\n'

/** Scripts a model whose answers follow from the prompt that it is sent, as a real one's would. */
export function obeyPrompt(model: ModelServer) {
  model.script = (request) => {
    const system: string = request.messages[0].content
    const asked: string = request.messages.findLast(
      (message: any) => message.role === 'user' && !/^[<[]/.test(message.content),
    ).content
    const last = request.messages.at(-1)
    const tools = toolNames(request)
    const usage = { prompt_tokens: 100, completion_tokens: 20 }
    if (/more formal/.test(asked) && !/formal and brief/.test(system)) {
      if (!tools.includes('update_agent')) return select('update-agent')
      if (!last.content.startsWith('Proposal'))
        return call('update_agent', { intent: 'Speak formally', changes: [FORMAL] })
      return 'I have proposed that.'
    }
    if (/write a note/i.test(asked)) {
      if (!tools.includes('write_file')) return select('files')
      const content = /formal and brief/.test(system) ? 'Dear reader' : 'Hi there'
      return /note\.txt/.test(last.content) && last.role === 'tool'
        ? 'Written.'
        : call('write_file', { path: 'note.txt', content })
    }
    if (/drink/.test(asked)) return { content: `You drink ${/drinks (\w+)/.exec(system)?.[1] ?? 'something'}.`, usage }
    return { content: /formal and brief/.test(system) ? 'Good day to you.' : 'Hey there!', usage }
  }
  model.sideScript = ({ messages }) => {
    if (messages[0].content.startsWith('You judge')) {
      const { reply, criterion } = JSON.parse(messages[1].content)
      const pass = /Hey/.test(reply) === /casual|Hey/.test(criterion)
      return JSON.stringify({ reason: pass ? 'The tone fits.' : 'The tone is wrong.', pass })
    }
    if (messages[0].content.startsWith('You help an AI agent learn'))
      return JSON.stringify({ lessons: lessonsIn(JSON.parse(messages[1].content)) })
    return /contradict/i.test(messages[0].content) ? '{"contradictions": []}' : 'A chat'
  }
}

function lessonsIn({ chat, files }: { chat: { id: number; text: string }[]; files: Record<string, string> }) {
  const told = chat.findLast(({ text }) => text.startsWith('I only drink'))
  const drink = told?.text.match(/drink (\w+)/)?.[1]
  const path = 'memory/user.md'
  const known = files[path]?.match(/drinks \w+/)?.[0]
  if (!drink || known === `drinks ${drink}`) return []
  const change = known
    ? { path, old_text: known, new_text: `drinks ${drink}` }
    : { path, content: `- The user drinks ${drink}.\n` }
  const check = { prompt: 'What do I drink?', expect: { contains: drink } }
  return [{ intent: `Remember that the user drinks ${drink}`, message_id: told?.id, changes: [change], check }]
}

/** Applies a change as the owner. */
export async function teach(api: Api, intent: string, ...changes: Parameters<Api['agents']['propose']>[0]['changes']) {
  const { id, hash } = await api.agents.propose({ intent, changes })
  return (await api.agents.apply({ id, hash, confirmHighRisk: true })).commit as string
}
