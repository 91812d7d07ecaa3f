import { isRecord, parseJson } from '../../../shared/json.ts'

const MAX_SUBJECT_CHARS = 200

/** A call's arguments as pairs of name and text. What is not a JSON object is shown as the model wrote it. */
export function argumentsOf(written: string): [name: string, text: string][] {
  const parsed = parseJson(written)
  if (isRecord(parsed)) return Object.entries(parsed).map(([name, value]) => [name, textOf(value)])
  return written.trim() ? [['', written]] : []
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value
  const isList = Array.isArray(value) && value.every((item) => typeof item === 'string')
  return isList ? value.join(', ') : JSON.stringify(value, null, 2)
}

/** What follows the tool's name on its one line. */
export function subjectOf(mainArgument: string | undefined, pairs: [string, string][]): string {
  const main = pairs.find(([name]) => name === mainArgument) ?? pairs[0]
  const text = main?.[1] ?? ''
  // A list of objects, such as questions, says nothing in one line.
  if (text.startsWith('[\n')) return ''
  return text.slice(0, MAX_SUBJECT_CHARS).replace(/\s+/g, ' ').trim()
}
