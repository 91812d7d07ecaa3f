import { zipSync } from 'fflate'
import { attributeOf, elementsOf, partsOf, xmlOf } from './zip-parts.ts'

const TEXT_PART = /^word\/(document\d*|header\d*|footer\d*|footnotes|endnotes|comments)\.xml$/
const FORMER_FORMATTING = /<w:(\w+(?:Pr|PrEx|Grid)Change)\b[^<>]*?(?:\/>|>[^]*?<\/w:\1>)/g
// An equation is matched whole, so that the changes in it are left to the parser.
const TRACKED_CHANGE = /<m:oMath[\s>][^]*?<\/m:oMath>|<(\/?)w:(ins|del|moveFrom|moveTo)(?:\s[^<>]*?)?(\/?)>/g
const VANISH = /<w:vanish(?: w:val="(\w+)")?\s*\/>/
/** A run that holds no other, as one with a text box does. */
const RUN = /<w:r[\s>](?:(?!<w:r[\s>])[^])*?<\/w:r>/g
/** A phonetic guide, which stands above the text that follows it in the file. */
const RUBY = /<w:ruby>[^]*?<w:rt>([^]*?)<\/w:rt>\s*<w:rubyBase>([^]*?)<\/w:rubyBase>\s*<\/w:ruby>/g
/** Text that is moved by 2.5 points or more looks like a superscript or subscript, and is meant as one. */
const RAISED = /<w:position w:val="(-?)(?:[5-9]|[1-9]\d)"\s*\/>/g
const SKIPPED_COLUMNS = /<w:gridBefore w:val="(\d{1,2})"\s*\/>[^]*?<\/w:trPr>/g
/** Most of a table's XML says only how it looks, and the parser's time goes by the number of elements. */
const LOOKS =
  /<w:(?:tcW|trHeight|cnfStyle|vAlign|noWrap|shd|spacing|jc|lang|szCs|proofErr)\b[^<>]*\/>|<w:(tcBorders|tcMar)>[^]*?<\/w:\1>/g
const NO_PROPERTIES = /<w:(tcPr|trPr|rPr|pPr)>\s*<\/w:\1>/g
const CHANGES: Record<string, string> = {
  ins: 'inserted',
  del: 'deleted',
  moveFrom: 'moved away',
  moveTo: 'moved here',
}
const MAX_STYLE_DEPTH = 20

const run = (text: string): string => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`
const valueOf = (xml: string, element: string): string | undefined => attributeOf(xml, element, 'w:val')

/**
 * The same document, with what Word shows but the parser passes over spelled out in plain runs and cells: tracked
 * changes, hidden and raised text, phonetic guides, symbols, numbers from a style, and rows that start in a later column.
 */
export function spelledOut(bytes: Uint8Array): Uint8Array {
  const parts = partsOf(bytes, () => true)
  const styles = stylesOf(xmlOf(parts['word/styles.xml']))
  const numbered = numberingOf(styles, xmlOf(parts['word/numbering.xml']))
  for (const name of Object.keys(parts).filter((one) => TEXT_PART.test(one))) {
    const xml = xmlOf(parts[name])
      .replaceAll(FORMER_FORMATTING, '')
      .replaceAll(LOOKS, '')
      .replaceAll(NO_PROPERTIES, '')
      .replaceAll(TRACKED_CHANGE, markOfChange)
      .replaceAll(/<(\/?)w:delText\b/g, '<$1w:t')
      .replaceAll(/<(\/?)w:delInstrText\b/g, '<$1w:instrText')
      .replaceAll(RUBY, `</w:r>$2${run('(')}$1${run(')')}<w:r>`)
      .replaceAll(RAISED, (_, isDown) => `<w:vertAlign w:val="${isDown ? 'subscript' : 'superscript'}"/>`)
      .replaceAll(RUN, (one) => withSymbols(withHiddenMarked(one, styles)))
      .replaceAll(SKIPPED_COLUMNS, (properties, count) => properties + '<w:tc><w:p/></w:tc>'.repeat(Number(count)))
      .replaceAll(/<w:pPr>[^]*?<\/w:pPr>/g, numbered)
    parts[name] = Buffer.from(xml)
  }
  return zipSync(parts, { level: 0 })
}

function markOfChange(tag: string, isEnd: string, kind: string | undefined, isEmpty: string): string {
  if (!kind) return tag
  // An empty one stands for a row or a paragraph's end, whose text carries marks of its own.
  if (isEmpty) return ''
  return run(isEnd ? ']' : `[${CHANGES[kind]}: `)
}

/** Gives a style's definition, and then that of each style that it is based on. */
type Styles = (id: string | undefined) => string[]

function stylesOf(stylesXml: string): Styles {
  const styles = new Map(elementsOf(stylesXml, 'w:style').map((xml) => [attributeOf(xml, 'w:style', 'w:styleId'), xml]))
  return (first) => {
    const chain: string[] = []
    for (let id = first; id && chain.length < MAX_STYLE_DEPTH; id = valueOf(chain.at(-1) ?? '', 'w:basedOn')) {
      chain.push(styles.get(id) ?? '')
    }
    return chain
  }
}

function withHiddenMarked(runXml: string, styles: Styles): string {
  const vanish = VANISH.exec(
    runXml.includes('<w:rStyle') ? runXml + styles(valueOf(runXml, 'w:rStyle')).join('') : runXml,
  )
  if (!vanish || /^(0|false|off)$/.test(vanish[1] ?? '')) return runXml
  return runXml.replaceAll(/(<w:t(?:\s[^<>/]*)?>)([^<]+)/g, '$1[hidden: $2]')
}

/** A symbol names its own font, so it splits the run that it is in. */
function withSymbols(runXml: string): string {
  return runXml.replaceAll(/<w:sym\s[^<>]*\/>/g, (tag) => {
    const [font, code] = [attributeOf(tag, 'w:sym', 'w:font'), attributeOf(tag, 'w:sym', 'w:char')]
    const properties = /<w:rPr>([^]*?)<\/w:rPr>/.exec(runXml)?.[1] ?? ''
    const own = `<w:rFonts w:ascii="${font ?? ''}"/>${properties.replace(/<w:rFonts\b[^<>]*\/>/, '')}`
    return `</w:r><w:r><w:rPr>${own}</w:rPr><w:t>&#x${code ?? 'FFFD'};</w:t></w:r><w:r><w:rPr>${properties}</w:rPr>`
  })
}

/** Makes a function that writes into a paragraph's properties the list that it really belongs to. */
function numberingOf(styles: Styles, numberingXml: string): (properties: string) => string {
  // Lists that share a definition count on from each other, unless one overrides it.
  const firstOfDefinition = new Map<string | undefined, string | undefined>()
  const lists = new Map<string | undefined, string | undefined>()
  for (const xml of elementsOf(numberingXml, 'w:num')) {
    const id = attributeOf(xml, 'w:num', 'w:numId')
    const definition = xml.includes('<w:lvlOverride') ? `own ${id}` : valueOf(xml, 'w:abstractNumId')
    if (!firstOfDefinition.has(definition)) firstOfDefinition.set(definition, id)
    lists.set(id, firstOfDefinition.get(definition))
  }

  return (properties) => {
    const inherited = properties + styles(valueOf(properties, 'w:pStyle')).join('')
    const [id, level] = [valueOf(inherited, 'w:numId'), valueOf(inherited, 'w:ilvl')]
    // List 0, which is never defined, turns numbering off.
    const list = lists.get(id)
    const numbering = list ? `<w:numPr><w:ilvl w:val="${level ?? 0}"/><w:numId w:val="${list}"/></w:numPr>` : ''
    return properties.replace(/<w:numPr>[^]*?<\/w:numPr>/, '').replace('</w:pPr>', `${numbering}</w:pPr>`)
  }
}
