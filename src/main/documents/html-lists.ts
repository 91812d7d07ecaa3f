// Comments and scripts are matched whole, so that the tags in them are passed over.
const LIST_TAG =
  /<!--[^]*?(?:-->|$)|<script\b[^]*?(?:<\/script|$)|<(\/?)(ol|ul|menu|li|table)(?![\w-])([^<>]*)>(\s*<(?:p|div)\b[^<>]*>)?/gi
const STYLES = {
  'lower-alpha': 'a',
  'lower-latin': 'a',
  'upper-alpha': 'A',
  'upper-latin': 'A',
  'lower-roman': 'i',
  'upper-roman': 'I',
}
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
})

interface List {
  tags: RegExpExecArray[]
  items: RegExpExecArray[]
  isInTable: boolean
}

/**
 * Writes each item's label into its text, in the lists that Markdown cannot number as a browser does. Otherwise "see
 * (c)" or "clause 9" would point at nothing, or at the wrong item.
 */
export function withListLabels(html: string): string {
  if (!/<ol\s|<li\s[^<>]*\b(value|type)\s*=/i.test(html)) return html
  const edits = new Map(orderedListsIn(html).flatMap(editsOf))
  return html.replaceAll(LIST_TAG, (tag, _end, _name, _attributes, _block, at: number) => edits.get(at) ?? tag)
}

function orderedListsIn(html: string): List[] {
  const [ordered, open]: [List[], List[]] = [[], []]
  let tables = 0
  for (const tag of html.matchAll(LIST_TAG)) {
    const [isEnd, name] = [tag[1], tag[2]?.toLowerCase()]
    if (name === 'table') tables += isEnd ? -1 : 1
    else if (name === 'li' && !isEnd) open.at(-1)?.items.push(tag)
    else if (!name || name === 'li') continue
    else if (isEnd) open.pop()?.tags.push(tag)
    else {
      const list = { tags: [tag], items: [], isInTable: tables > 0 }
      open.push(list)
      if (name === 'ol') ordered.push(list)
    }
  }
  return ordered
}

/** By where a tag starts: what takes its place. */
function editsOf({ tags, items, isInTable }: List): [number, string][] {
  const attributes = tags[0]?.[3] ?? ''
  const step = /\sreversed\b/i.test(attributes) ? -1 : 1
  const start = numberIn(attributes, 'start') ?? (step < 0 ? items.length : 1)
  let number = start - step
  const labels = items.map(([, , , own = '']) => {
    number = numberIn(own, 'value') ?? number + step
    return labelOf(number, typeIn(own) ?? typeIn(attributes))
  })
  // In a table's cell, the converter drops `start`.
  const first = isInTable ? 1 : Math.max(start, 1)
  if (labels.every((label, index) => label === String(first + index))) return []
  return [
    ...tags.map((tag): [number, string] => [tag.index, tag[0].replace(/ol/i, 'ul')]),
    ...items.map((item, index): [number, string] => [item.index, `${item[0]}(${labels[index]}) `]),
  ]
}

function numberIn(attributes: string, name: string): number | undefined {
  const written = new RegExp(`\\s${name}\\s*=\\s*["']?(-?\\d{1,9})`, 'i').exec(attributes)?.[1]
  return written ? Number(written) : undefined
}

function typeIn(attributes: string): string | undefined {
  const style = /list-style(?:-type)?\s*:\s*([\w-]+)/i.exec(attributes)?.[1]?.toLowerCase()
  return (
    Object.entries(STYLES).find(([name]) => name === style)?.[1] ?? /\stype\s*=\s*["']?([1ai])\b/i.exec(attributes)?.[1]
  )
}

function labelOf(number: number, type = '1'): string {
  const isRoman = type.toLowerCase() === 'i'
  if (type === '1' || number < 1 || (isRoman && number > 3999)) return String(number)
  const label = isRoman ? romanOf(number) : lettersOf(number)
  return type === type.toLowerCase() ? label : label.toUpperCase()
}

function romanOf(number: number): string {
  const largest = ROMAN.find(([, value]) => value <= number)
  return largest ? largest[0] + romanOf(number - largest[1]) : ''
}

function lettersOf(number: number): string {
  return number > 0 ? lettersOf(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : ''
}
