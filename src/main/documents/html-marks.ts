import type { ElementNode, TransformPlugin } from '@mdream/js'

/** Mail programs and shops set these by style, and `$500` struck out before `400` would read as `$500400`. */
const STYLES: [style: RegExp, tags: string[], open: string, close: string][] = [
  [/text-decoration[\w-]*\s*:[^;]*line-through/i, ['s', 'del', 'strike'], '~~', '~~'],
  [/vertical-align\s*:\s*super/i, ['sup'], '<sup>', '</sup>'],
  [/vertical-align\s*:\s*sub/i, ['sub'], '<sub>', '</sub>'],
]
const EMBEDDED = ['iframe', 'embed', 'object', 'canvas']
const FIELDS_NOT_SHOWN = ['hidden', 'password', 'submit', 'reset', 'button', 'image']
/** What stands between the parts of a MathML element. Without it, 10⁶ and ½ would read as `10 6` and `1 2`. */
const OPERATORS: Record<string, string[]> = { msup: ['^'], msub: ['_'], msubsup: ['_', '^'], mfrac: ['/'] }

const stylesOf = ({ name, attributes: { style = '' } }: ElementNode): typeof STYLES =>
  STYLES.filter(([pattern, tags]) => !tags.includes(name) && pattern.test(style))

/** Its words are no part of the page's content, unlike a chosen option or a question that opens to its answer. */
function isControl({ name, attributes, parent }: ElementNode): boolean {
  if (name === 'option') return !('selected' in attributes)
  return name === 'button' && !('aria-expanded' in attributes) && !/^h\d$/.test(parent?.name ?? '')
}

function markOf({ name, attributes }: ElementNode): string {
  const { type = '', value, src, data } = attributes
  if (EMBEDDED.includes(name)) return `[Embedded content, not read${src || data ? `: ${src || data}` : ''}]`
  if (name !== 'input' || FIELDS_NOT_SHOWN.includes(type.toLowerCase())) return ''
  if (/^(checkbox|radio)$/i.test(type)) return 'checked' in attributes ? '☑' : '☐'
  return value ? `[${value}]` : ''
}

/** Spells out what a browser shows, but the converter drops without a sign. */
export function createMarks(): TransformPlugin {
  const partsSeen = new WeakMap<ElementNode, number>()

  function operatorBefore({ parent }: ElementNode): string {
    if (!parent || !Object.hasOwn(OPERATORS, parent.name)) return ''
    const place = partsSeen.get(parent) ?? 0
    partsSeen.set(parent, place + 1)
    return OPERATORS[parent.name]?.[place - 1] ?? ''
  }
  const isGroup = ({ name, parent }: ElementNode): boolean =>
    name === 'mrow' && Object.hasOwn(OPERATORS, parent?.name ?? '')

  return {
    onNodeEnter: (node) => operatorBefore(node) + (isGroup(node) ? '(' : markOf(node)),
    onNodeExit: (node) => (isGroup(node) ? ')' : ''),
    processTextNode({ value, parent }) {
      let content = value.trim()
      if (!content) return undefined
      for (let node = parent; node; node = node.parent) {
        if (isControl(node)) return { content: '', skip: true }
        for (const [, , open, close] of stylesOf(node)) content = open + content + close
      }
      return content === value.trim() ? undefined : { content: value.replace(value.trim(), () => content), skip: false }
    },
  }
}
