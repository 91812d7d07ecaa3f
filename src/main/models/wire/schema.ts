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

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A tool's parameters in the subset of JSON Schema that every provider takes. The tool still checks the original. */
export function portableSchema(root: Schema): Schema {
  let inlined = 0

  function resolve(ref: string): unknown {
    const steps = ref.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    if (steps.shift() !== '#') return undefined
    return steps.reduce<unknown>((node, step) => (node as Schema | undefined)?.[step], root)
  }

  function visit(node: unknown, open: string[]): unknown {
    if (Array.isArray(node)) return node.map((each) => visit(each, open))
    if (!isSchema(node)) return node
    const { $ref, ...siblings } = node
    if (typeof $ref === 'string') {
      const target = open.includes($ref) || ++inlined > MAX_INLINED ? undefined : resolve($ref)
      return visit({ ...(isSchema(target) ? target : { type: 'object' }), ...siblings }, [...open, $ref])
    }
    const schema: Schema = {}
    for (const [keyword, value] of Object.entries(node)) {
      if (HOLDS_NAMED_SCHEMAS.has(keyword) && isSchema(value)) {
        schema[keyword] = Object.fromEntries(Object.entries(value).map(([name, each]) => [name, visit(each, open)]))
      } else if (!DROPPED.has(keyword)) schema[keyword] = HOLDS_SCHEMAS.has(keyword) ? visit(value, open) : value
    }
    const tuple = visit(node.prefixItems, open) ?? schema.items
    if (Array.isArray(tuple)) schema.items = tuple.length > 1 ? { anyOf: tuple } : tuple[0]
    const types = [schema.type].flat()
    if (types.includes('array') && !isSchema(schema.items)) schema.items = {}
    if (types.includes('object')) {
      schema.properties ??= {}
      if (!Array.isArray(schema.required)) schema.required = []
    }
    return schema
  }

  return visit({ ...root, type: 'object' }, ['#']) as Schema
}
