import { isRecord, parseJson } from '../../shared/json.ts'
import { looseName } from '../text/near-name.ts'

type Schema = Record<string, unknown>

/** References and nesting are followed this deep, which also ends a schema that refers to itself. */
const MAX_DEPTH = 24
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i

/**
 * Puts a model's arguments into the types that a JSON Schema asks for, wherever only one thing can be meant: `"5"` for
 * a number, JSON text for a list, null for an argument that it left out. What is valid or unclear stays as it is, for
 * the tool's own check.
 */
export function coerceArguments(args: unknown, root: Schema): unknown {
  /** The alternatives that a schema allows, each without references or unions. */
  function branchesOf(node: unknown, depth: number): Schema[] {
    if (!isRecord(node) || depth > MAX_DEPTH) return [{}]
    const { $ref, anyOf, oneOf, allOf, ...own } = node
    const merged = (other: unknown) => branchesOf(other, depth + 4).map((branch) => ({ ...own, ...branch }))
    if (typeof $ref === 'string') return merged(resolve(root, $ref))
    if (Array.isArray(allOf) && allOf.length === 1) return merged(allOf[0])
    const union = anyOf ?? oneOf
    if (Array.isArray(union) && !own.properties) return union.flatMap(merged)
    return Array.isArray(own.type) ? own.type.map((type) => ({ ...own, type })) : [own]
  }

  function coerce(value: unknown, node: unknown, depth: number): unknown {
    const branches = branchesOf(node, depth)
    const fitting = branches.filter((branch) => hasType(value, branch))
    if (fitting.length > 1) return value
    if (fitting[0]) return within(value, fitting[0], depth)
    const readings = branches.flatMap((branch) => {
      const converted = convert(value, branch, depth)
      return converted === undefined ? [] : [within(converted, branch, depth)]
    })
    return readings.length === 1 ? readings[0] : value
  }

  function convert(value: unknown, branch: Schema, depth: number): unknown {
    const text = typeof value === 'string' ? value.trim() : undefined
    switch (branch.type) {
      case 'string':
        return typeof value === 'boolean' || isExact(value) ? String(value as number) : undefined
      case 'number':
      case 'integer':
        return text && NUMBER.test(text) && isExact(Number(text)) ? Number(text) : undefined
      case 'boolean':
        return text && /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined
      case 'object':
        return [text && parseJson(text)].find(isRecord)
      case 'array': {
        if (text?.startsWith('[')) return [parseJson(text)].find(Array.isArray)
        const item = coerce(value, branch.items, depth + 1)
        const isItem = branchesOf(branch.items, depth + 1).some((one) => hasType(item, one))
        return value !== null && text !== '' && isItem ? [item] : undefined
      }
      default:
        return undefined
    }
  }

  /** Goes into a value that has its branch's type. */
  function within(value: unknown, branch: Schema, depth: number): unknown {
    if (Array.isArray(value)) return value.map((item) => coerce(item, branch.items, depth + 1))
    if (typeof value === 'string' && Array.isArray(branch.enum) && !branch.enum.includes(value)) {
      const same = branch.enum.filter((option) => String(option).toLowerCase() === value.trim().toLowerCase())
      return same.length === 1 ? same[0] : value
    }
    if (!isRecord(value)) return value
    const properties = new Map(Object.entries(isRecord(branch.properties) ? branch.properties : {}))
    const required: unknown[] = Array.isArray(branch.required) ? branch.required : []
    const entries = Object.entries(value).flatMap(([given, item]) => {
      const name =
        properties.has(given) || branch.additionalProperties ? given : meantBy(given, value, properties, required)
      const schema = properties.get(name) ?? branch.additionalProperties
      const isBlank = item === null || item === '' || item === 'null'
      const isLeftOut =
        isBlank && !required.includes(name) && !branchesOf(schema, depth + 1).some((one) => hasType(item, one))
      return isLeftOut ? [] : [[name, coerce(item, schema, depth + 1)]]
    })
    return Object.fromEntries(entries)
  }

  return coerce(args, root, 0)
}

/** The missing parameter that an unknown one stands for: `oldText` for `old_text`, `file_path` for a required `path`. */
function meantBy(given: string, args: Schema, properties: Map<string, unknown>, required: unknown[]): string {
  const wordsOf = (name: string) => name.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).map(looseName)
  const contains = (one: string, other: string) => wordsOf(other).every((word) => wordsOf(one).includes(word))
  const standsFor = (unknown: string, name: string) =>
    looseName(unknown) === looseName(name) ||
    (required.includes(name) && (contains(unknown, name) || contains(name, unknown)))
  const [name, ...more] = [...properties.keys()].filter((one) => !Object.hasOwn(args, one) && standsFor(given, one))
  if (name === undefined || more.length > 0) return given
  const rivals = Object.keys(args).filter((one) => !properties.has(one) && standsFor(one, name))
  return rivals.length === 1 ? name : given
}

function hasType(value: unknown, { type }: Schema): boolean {
  if (type === undefined) return true
  if (value === null) return type === 'null'
  if (Array.isArray(value)) return type === 'array'
  return typeof value === (type === 'integer' ? 'number' : type)
}

/** Past this size a number has lost digits, and an id would name something else. */
function isExact(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER
}

function resolve(root: Schema, ref: string): unknown {
  const [start, ...steps] = ref.split('/')
  return start === '#' ? steps.reduce<unknown>((node, step) => (isRecord(node) ? node[step] : undefined), root) : {}
}
