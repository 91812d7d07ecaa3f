import stripJsonComments from 'strip-json-comments'
import type { z } from 'zod'
import { messageOf } from '../../shared/errors.ts'
import { problemsOf } from './schema-problems.ts'

type Reading<Value> = { value: Value } | { problem: string }

/**
 * The JSON object in a model's reply, which may come in a code fence, among sentences that have braces of their own,
 * or after a draft. It is the last one that fits the schema. Objects that start a line are the only ones tried, if
 * there are any, since one inside a sentence is then an example or a quotation.
 */
export function jsonIn<Value>(reply: string, schema: z.ZodType<Value>): Reading<Value> {
  const objects = objectsIn(reply)
  const onOwnLine = objects.filter(({ startsLine }) => startsLine)
  const readings = (onOwnLine.length > 0 ? onOwnLine : objects).map(({ text }) => read(text, schema))
  return readings.findLast((reading) => 'value' in reading) ?? readings.at(-1) ?? { problem: 'it has no JSON object' }
}

/**
 * The outermost stretches that open as an object does, with a key or a comment,
 * each up to its closing brace or the end of the reply.
 */
function objectsIn(reply: string): { text: string; startsLine: boolean }[] {
  const objects = []
  const opening = /(?:(^[ \t]*(?:```(?:json)? *)?)|)\{(?=\s*(?:["']?[\w -]{1,80}["']?\s*:|\}|\/\/))/gm
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/gs
  for (let found = opening.exec(reply); found; found = opening.exec(reply)) {
    const start = opening.lastIndex - 1
    token.lastIndex = opening.lastIndex
    for (let depth = 1; depth > 0; ) {
      const text = token.exec(reply)?.[0]
      if (text === undefined) break
      depth += Number(text === '{') - Number(text === '}')
    }
    opening.lastIndex = token.lastIndex || reply.length
    objects.push({ text: reply.slice(start, opening.lastIndex), startsLine: found[1] !== undefined })
  }
  return objects
}

function read<Value>(text: string, schema: z.ZodType<Value>): Reading<Value> {
  try {
    const parsed = schema.safeParse(JSON.parse(stripJsonComments(text, { trailingCommas: true })))
    return parsed.success ? { value: parsed.data } : { problem: problemsOf(parsed.error) }
  } catch (error) {
    return { problem: messageOf(error) }
  }
}
