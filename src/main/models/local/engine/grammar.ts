import type { GbnfJsonSchema } from 'node-llama-cpp'

type Schema = Record<string, unknown>

const OPEN_OBJECT: GbnfJsonSchema = { type: 'object', additionalProperties: true }
const ANY: GbnfJsonSchema = {
  oneOf: [{ type: ['string', 'number', 'boolean', 'null'] }, { type: 'array' }, OPEN_OBJECT],
}
const SCALARS = ['string', 'number', 'integer', 'boolean', 'null'] as const

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null
const isLiteral = (value: unknown): value is string | number | boolean | null => !isSchema(value) && value !== undefined

/**
 * What the engine lets a model write for a schema without references. The library knows only part of JSON Schema, so
 * this allows all that the schema does, and somewhat more: the tool checks its own arguments.
 */
export function grammarOf(schema: unknown): GbnfJsonSchema {
  if (!isSchema(schema)) return ANY
  const literals = 'const' in schema ? [schema.const] : schema.enum
  if (Array.isArray(literals)) return literals.length && literals.every(isLiteral) ? { enum: literals } : ANY
  if (schema.type) return either([schema.type].flat().map((type) => ofType(type, schema)))
  const choices = schema.anyOf ?? schema.oneOf
  return Array.isArray(choices) ? either(choices.map(grammarOf)) : ANY
}

function either(choices: GbnfJsonSchema[]): GbnfJsonSchema {
  const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()]
  return distinct.length > 1 ? { oneOf: distinct } : (distinct[0] ?? ANY)
}

function ofType(type: unknown, schema: Schema): GbnfJsonSchema {
  if (type === 'array') return { type, items: grammarOf(schema.items) }
  if (type === 'object') return ofObject(schema)
  const scalar = SCALARS.find((each) => each === type)
  return scalar ? { type: scalar } : ANY
}

/**
 * The library makes a model write every property that it is given, which once produced `unsandboxed: true`. So it is
 * given only the required ones. The optional ones may follow as additional properties, or be left out.
 */
function ofObject(schema: Schema): GbnfJsonSchema {
  const all = Object.entries(isSchema(schema.properties) ? schema.properties : {})
  const isRequired = ([name]: [string, unknown]): boolean =>
    Array.isArray(schema.required) && schema.required.includes(name)
  const properties = Object.fromEntries(all.filter(isRequired).map(([name, each]) => [name, grammarOf(each)]))
  const optional = all.filter((entry) => !isRequired(entry)).map(([, each]) => grammarOf(each))
  const takesOthers =
    ['additionalProperties', 'patternProperties', 'anyOf', 'oneOf', 'allOf'].some((keyword) => schema[keyword]) ||
    (!all.length && schema.additionalProperties !== false)
  if (takesOthers) return { type: 'object', properties, additionalProperties: true }
  if (!optional.length) return { type: 'object', properties }
  return { type: 'object', properties, additionalProperties: either(optional), maxProperties: all.length }
}
