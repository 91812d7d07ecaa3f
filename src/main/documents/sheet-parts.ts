import { posix } from 'node:path'
import type { WorkBook } from '@e965/xlsx'
import { decodeXML } from 'entities'
import { attributeOf, elementsOf, partsOf, xmlOf } from './zip-parts.ts'

/** What a sheet of an .xlsx shows, but the parser does not keep. */
export interface SheetExtras {
  /** The addresses of cells whose font is struck through. */
  struck: Set<string>
  /** By address, the formats of cells that use an East Asian built-in one. */
  formats: Map<string, string>
  /** A line for each chart, picture and text box. */
  drawings: string[]
}

interface Styles {
  Fonts?: { strike?: boolean }[]
  CellXf?: { fontId?: number; numFmtId?: number }[]
}

/** These built-in formats of dates and times differ from country to country, and files do not spell them out. */
function eastAsianFormat(id: number): string | undefined {
  if (id >= 32 && id <= 35) return 'h:mm:ss'
  return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'm/d/yy' : undefined
}

/** In the order of `SheetNames`. */
export function extrasOf(bytes: Uint8Array, workbook: WorkBook & { Styles?: Styles }): SheetExtras[] {
  const { Fonts = [], CellXf = [] } = workbook.Styles ?? {}
  const isStruck = CellXf.map(({ fontId = 0 }) => Boolean(Fonts[fontId]?.strike))
  const formatOf = CellXf.map(({ numFmtId = 0 }) => eastAsianFormat(numFmtId))
  const wanted = [...isStruck, ...formatOf].some(Boolean)
    ? /\.rels$|(drawings|worksheets)\/[^/]+\.xml$/
    : /\.rels$|drawings\/[^/]+\.xml$/
  const parts = partsOf(bytes, (name) => wanted.test(name))

  /** The parts that `part` refers to, by the id of the reference. */
  function linksOf(part: string): Map<string | undefined, string> {
    const folder = posix.dirname(part)
    const links = elementsOf(xmlOf(parts[`${folder}/_rels/${posix.basename(part)}.rels`]), 'Relationship')
    const pathOf = (xml: string): string => posix.resolve('/', folder, attributeOf(xml, 'Relationship', 'Target') ?? '')
    return new Map(links.map((xml) => [attributeOf(xml, 'Relationship', 'Id'), pathOf(xml).slice(1)]))
  }

  const sheetParts = linksOf('xl/workbook.xml')
  return (workbook.Workbook?.Sheets ?? []).map((sheet) => {
    const part = sheetParts.get((sheet as { id?: string }).id) ?? ''
    const struck = new Set<string>()
    const formats = new Map<string, string>()
    for (const [tag] of xmlOf(parts[part]).matchAll(/<(?:\w+:)?c\s[^<>]*>/g)) {
      const [style, address] = [Number(/\ss="(\d+)/.exec(tag)?.[1] ?? 0), /\sr="(\w+)/.exec(tag)?.[1] ?? '']
      if (isStruck[style]) struck.add(address)
      if (formatOf[style]) formats.set(address, formatOf[style])
    }
    return {
      struck,
      formats,
      drawings: [...linksOf(part).values()].flatMap((linked) => drawingsIn(xmlOf(parts[linked]))),
    }
  })
}

function drawingsIn(xml: string): string[] {
  return [...xml.matchAll(/<((?:\w+:)?(?:graphicFrame|pic|sp))[\s>][^]*?<\/\1>/g)].flatMap(([shape, element = '']) => {
    if (element.endsWith('pic')) return ['[Picture, not read]']
    if (element.endsWith('graphicFrame')) return ['[Chart, not read]']
    const text = elementsOf(shape, 'a:p').map((paragraph) => decodeXML(paragraph.replaceAll(/<[^<>]*>/g, '')))
    return text.join('').trim() ? [`[Text box: ${text.join(' ').trim()}]`] : []
  })
}
