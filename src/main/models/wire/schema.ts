import { isRecord } from '../../../shared/json.ts'

type Schema = Record<string, unknown>

/** References inlined in one schema. Past this they become plain objects, so that none can grow without bound. */
const MAX_INLINED = 200
const DROPPED = new Set([
  '$schema',
  '$id',
  '$comment',
  '$defs',
  'definitions',
  '$ref',
  'prefixItems',
  'additionalItems',
])
const HOLDS_SCHEMAS = new Set(['items', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', 'not', 'propertyNames'])
const HOLDS_NAMED_SCHEMAS = new Set(['properties', 'patternProperties'])

/** A tool's parameters in the subset of JSON Schema that every provider takes. The tool still checks the original. */
export function portableSchema(root: Schema, { needsSingleTypes = false } = {}): Schema {
  let inlined = 0

  function resolve(ref: string): unknown {
    const steps = ref.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    if (steps.shift() !== '#') return undefined
    return steps.reduce<unknown>((node, step) => (node as Schema | undefined)?.[step], root)
  }

  function visit(node: unknown, open: string[]): unknown {
    if (Array.isArray(node)) return node.map((each) => visit(each, open))
    if (!isRecord(node)) return node
    const { $ref, ...siblings } = node
    if (typeof $ref === 'string') {
      const target = open.includes($ref) || ++inlined > MAX_INLINED ? undefined : resolve($ref)
      return visit({ ...(isRecord(target) ? target : { type: 'object' }), ...siblings }, [...open, $ref])
    }
    const schema: Schema = {}
    for (const [keyword, value] of Object.entries(node)) {
      if (HOLDS_NAMED_SCHEMAS.has(keyword) && isRecord(value)) {
        schema[keyword] = Object.fromEntries(Object.entries(value).map(([name, each]) => [name, visit(each, open)]))
      } else if (!DROPPED.has(keyword)) schema[keyword] = HOLDS_SCHEMAS.has(keyword) ? visit(value, open) : value
    }
    const tuple = visit(node.prefixItems, open) ?? schema.items
    if (Array.isArray(tuple)) schema.items = tuple.length > 1 ? { anyOf: tuple } : tuple[0]
    const types = [schema.type].flat()
    if (types.includes('array') && !isRecord(schema.items)) schema.items = {}
    if (types.includes('object')) {
      schema.properties ??= {}
      if (!Array.isArray(schema.required)) schema.required = []
    }
    return needsSingleTypes ? withSingleType(schema) : schema
  }

  return flattened(visit({ ...root, type: 'object' }, ['#']) as Schema)
}

/** Anthropic and OpenAI refuse `anyOf`, `oneOf` and `allOf` at the top, so their branches are merged into one object. */
function flattened({ anyOf, oneOf, allOf, not: _not, enum: _enum, ...schema }: Schema): Schema {
  const branchesOf = (list: unknown): Schema[] => [list].flat().filter(isRecord).map(flattened)
  const [always, choices] = [
    [schema, ...branchesOf(allOf)],
    [...branchesOf(anyOf), ...branchesOf(oneOf)],
  ]
  if (always.length + choices.length === 1) return schema

  const variants = new Map<string, Map<string, unknown>>()
  for (const { properties } of [...always, ...choices]) {
    for (const [name, each] of Object.entries(properties ?? {})) {
      variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(each), each))
    }
  }
  const properties = [...variants].map(([name, all]) => [
    name,
    all.size > 1 ? { anyOf: [...all.values()] } : [...all.values()][0],
  ])
  const requiredBy = ({ required }: Schema = {}): unknown[] => (Array.isArray(required) ? required : [])
  const inEveryChoice = requiredBy(choices[0]).filter((name) =>
    choices.every((choice) => requiredBy(choice).includes(name)),
  )
  return {
    ...schema,
    properties: Object.fromEntries(properties),
    required: [...new Set([...always.flatMap(requiredBy), ...inEveryChoice])],
  }
}

/** Gemini's schemas have one type each, and `nullable`. */
function withSingleType(schema: Schema): Schema {
  if (!Array.isArray(schema.type)) return schema
  const { type, ...rest } = schema
  const types = type.filter((each) => each !== 'null')
  const nullable = types.length < type.length && { nullable: true }
  if (types.length <= 1) return { ...rest, type: types[0] ?? 'string', ...nullable }
  const { items, properties, required, ...shared } = rest
  const own: Record<string, Schema> = { array: { items }, object: { properties, required } }
  return { ...shared, anyOf: types.map((each) => ({ type: each, ...own[each] })), ...nullable }
}
