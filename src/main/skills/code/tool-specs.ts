import { z } from 'zod'
import type { ToolSpec } from '../../base/tool.ts'
import { checked } from '../../text/schema-problems.ts'

const fields = z.record(z.string(), z.unknown())
const exportedTools = z
  .array(
    z.object({
      name: z.string().regex(/^[\w-]{1,64}$/, 'expected at most 64 letters, digits, _ or -'),
      description: z.string().default(''),
      parameters: fields.nullish(),
    }),
  )
  .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, 'two tools have the same name')
const flatParameters = z.record(z.string(), z.union([fields, z.string().transform((type) => ({ type }))]))

/** Checks what a skill's code exported, and gives every tool a JSON Schema. Throws a message that names the fault. */
export function specsOf(exported: unknown): ToolSpec[] {
  return checked(exportedTools, exported, Error).map((tool) => ({
    ...tool,
    parameters: schemaOf(tool.parameters ?? {}),
  }))
}

function schemaOf(parameters: Record<string, unknown>): Record<string, unknown> {
  // In a flat map, a parameter that happens to be called `type` holds an object.
  if (parameters.type === 'object') {
    const { $schema: _, ...schema } = parameters
    return { properties: {}, ...schema }
  }
  if (Array.isArray(parameters.required) || isMapOfSchemas(parameters.properties)) {
    return { type: 'object', ...parameters }
  }
  const entries = Object.entries<Record<string, unknown>>(checked(flatParameters, parameters, Error))
  const withoutFlag = ({ required, ...rest }: Record<string, unknown>): object =>
    Array.isArray(required) ? { ...rest, required } : rest
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, parameter]) => [name, withoutFlag(parameter)])),
    required: entries.filter(([, { required }]) => required === true).map(([name]) => name),
  }
}

function isMapOfSchemas(value: unknown): boolean {
  return z.record(z.string(), fields).safeParse(value).success
}

/** What is wrong with a call's arguments, if anything. */
export async function problemsWith(args: unknown, { parameters }: ToolSpec): Promise<string | undefined> {
  const { Ajv } = await import('ajv')
  const ajv = new Ajv({ strict: false, allErrors: true, validateSchema: false, meta: false, logger: false })
  return ajv.validate(parameters, args) ? undefined : ajv.errorsText(ajv.errors, { dataVar: 'arguments' })
}
