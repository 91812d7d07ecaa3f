import { CFB } from '@e965/xlsx'

const RECORD = { font: 0x31, object: 0x5d }
/** Kinds of drawn object: a chart, a text box and a picture. */
const DRAWINGS = [5, 6, 8]
const STRUCK = 0x08

/** What an .xls holds that the parser drops. Its records tell that it is there, though not cheaply where. */
export function lossesOfXls(bytes: Uint8Array): string[] {
  const entry = CFB.find(CFB.read(bytes, { type: 'buffer' }), 'Workbook') as { content: Uint8Array } | null
  const stream = Buffer.from(entry?.content ?? [])
  const losses = new Set<string>()
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const type = stream.readUInt16LE(at)
    if (type === RECORD.object && DRAWINGS.includes(stream[at + 8] ?? 0)) losses.add('charts, pictures and text boxes')
    if (type !== RECORD.font) continue
    // A font record starts with its height, flags, colour, weight and kind of script, of two bytes each.
    if ((stream[at + 6] ?? 0) & STRUCK) losses.add('which text is struck out')
    if (stream[at + 12]) losses.add('which text is a superscript or subscript')
  }
  return losses.size
    ? [`[Not read in this older format: ${[...losses].join('; ')}. Saved as XLSX, it shows more.]`]
    : []
}
