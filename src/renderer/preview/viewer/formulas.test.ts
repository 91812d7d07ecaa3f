import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { withFormulasAsText } from './formulas.ts'

const SHEET = 'xl/worksheets/sheet1.xml'
const RECALCULATES = '<calcPr fullCalcOnLoad="1"/>'

test.each([
  ['<c r="A1"><f>B1&amp;"$1"</f><v></v></c>', '', '=B1&amp;"$1"'],
  ['<c r="A1" t="n"><f>B1*2</f></c>', '', '=B1*2'],
  ['<c r="A1"><f t="shared" si="0"/><v/></c>', '', '=…'],
  ['<c r="A1"><f>B1*2</f><v>0</v></c>', RECALCULATES, '=B1*2'],
  ['<c r="A1"><f>B1*2</f><v>0</v></c>', '', undefined],
  ['<c r="A1"><f>B1*2</f><v>8</v></c>', RECALCULATES, undefined],
  ['<c r="A1" t="str"><f>""</f><v></v></c>', '', undefined],
])('%s in a workbook with “%s” is given the text %s', (cell, book, text) => {
  const shown = withFormulasAsText(zipSync({ 'xl/workbook.xml': strToU8(book), [SHEET]: strToU8(cell) }))
  const xml = shown && strFromU8(unzipSync(shown)[SHEET]!)
  expect(xml?.replace(/^<c r="A1" t="str"><f.*<v>(.*)<\/v><\/c>$/, '$1')).toBe(text)
})
