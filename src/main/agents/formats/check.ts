import { z } from 'zod'
import { EXPECTATIONS } from '../../../shared/contract/names.ts'
import { parseFile } from './parse.ts'
import { assertNotCutByComment, parseAsText } from './yaml.ts'

const text = z.string().trim().min(1)
/** One value or a list of them; all must hold. */
const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(text)).default([])

/** `checks/<name>.yaml`. A misspelt expectation is an error, since it would otherwise always pass. */
export const checkSchema = z.looseObject({
  prompt: text,
  expect: z
    .strictObject(
      { contains: texts, not_contains: texts, selects_skill: texts, calls_tool: texts, judge: texts },
      { error: ({ code }) => (code === 'invalid_type' ? 'must be a mapping, such as `contains: hello`' : undefined) },
    )
    .refine((expect) => EXPECTATIONS.some((key) => expect[key].length > 0), `needs one of ${EXPECTATIONS.join(', ')}`),
})

export type Check = z.output<typeof checkSchema>

export const isCheckPath = (path: string): boolean => /^checks\/[^/]+\.ya?ml$/i.test(path)

export function parseCheck(yaml: string, file: string): Check {
  assertNotCutByComment(yaml, file)
  return parseFile(file, () => checkSchema.parse(parseAsText(yaml)))
}

/** Whether `after` asks the same question and expects at least as much. */
export function isAsStrict(before: Check, after: Check): boolean {
  const keepsAll = EXPECTATIONS.every((key) => before.expect[key].every((value) => after.expect[key].includes(value)))
  return keepsAll && before.prompt === after.prompt
}
