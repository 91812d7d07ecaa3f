import type { z } from 'zod'
import { addUsage, NO_USAGE } from '../chat/usage.ts'
import type { Model, ModelMessage, Usage } from '../models/service.ts'
import { jsonIn } from '../text/json-in-reply.ts'

const ATTEMPTS = 2

interface Question<Value> {
  system: string
  messages: ModelMessage[]
  schema: z.ZodType<Value>
  signal: AbortSignal
}

/**
 * Asks for a JSON object, and once more if the answer is not one. There is no `value` if both answers were unusable.
 */
export async function askForJson<Value>(
  model: Model,
  { system, messages, schema, signal }: Question<Value>,
): Promise<{ value?: Value; usage: Usage }> {
  const conversation = [...messages]
  let usage: Usage = NO_USAGE
  const onProbe = (more: Usage): void => void (usage = addUsage(usage, more))
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reply = await model.complete({ system, messages: conversation, tools: [] }, { signal, onProbe })
    usage = addUsage(usage, reply.usage)
    const read = jsonIn(reply.message.content, schema)
    if ('value' in read) return { value: read.value, usage }
    conversation.push(reply.message, {
      role: 'user',
      content: `That was not usable (${read.problem}). Answer with the JSON object alone.`,
    })
  }
  return { usage }
}
