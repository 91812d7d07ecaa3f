import { type CellObject, CFB } from '@e965/xlsx'
import { expect, test } from 'vitest'
import { linksPart, xlsxOf, xmlPart, zipOf } from '../../testing/documents.ts'
import { sheetsOf, workbookText } from './sheets.ts'
import { cellText } from './cell-text.ts'

const number = (v: number, z: string): CellObject => ({ t: 'n', v, z })
const firstColumn = (file: Uint8Array) => sheetsOf(file)[0]!.rows.map(({ cells }) => cells[0])

test.each(['xlsx', 'xlsm', 'xls'] as const)('an %s gives values as displayed, and loses no digit', (bookType) => {
  const cases: [CellObject, string][] = [
    [number(2134, '00000'), '02134'],
    [number(0.15, '0%'), '15%'],
    [number(9.5 / 24, 'hh:mm'), '09:30'],
    [number(37.5 / 24, '[h]:mm'), '37:30'],
    [number(37.5 / 24, 'h:mm'), '13:30 [37:30:00]'],
    [number(45366, 'm/d/yy'), '2024-03-15'],
    [number(45366, '[$-804]aaaa;@'), '星期五 [2024-03-15]'],
    [number(45368, 'm"月"d"日 周"aaa'), '3月17日 周日 [2024-03-17]'],
    [number(45366, '[$-411]m月d日(aaa)'), '3月15日(金) [2024-03-15]'],
    [number(5, '0"aaa"'), '5aaa'],
    [number(0.625, '上午/下午h"时"mm"分"'), '下午3时00分'],
    [number(0.625, '"上午/下午 "hh"時"mm"分"ss"秒 "'), '15:00:00'],
    [number(45366, '"上午/下午 "hh"時"mm"分"ss"秒 "'), '2024-03-15'],
    [number(45366, 'dd/mm/yyyy'), '15/03/2024 [2024-03-15]'],
    [number(4006381333931, 'General'), '4006381333931'],
    [number(0.1 + 0.2, 'General'), '0.3'],
    [number(1234.5678, '#,##0.00'), '1,234.57 [1234.5678]'],
    [number(-5, '0;[Red]0'), '5 [-5]'],
    [number(12345, '[DBNum2][$-804]General'), '12345'],
    [number(12345, '[$-409]#,##0'), '12,345'],
    [number(12, '[$-409]"$"0'), '$12'],
    [number(5_000_000, '#,##0,'), '5,000 [5000000]'],
    [number(-1.5 / 24, '[h]:mm'), '-1:30:00'],
    [number(0.0725, '0.0%'), '7.3% [0.0725]'],
    [number(1234.995, '#,##0.00'), '1,235.00 [1234.995]'],
    [number(-2.5, '0'), '-3 [-2.5]'],
    [number(1200.5, '¥#,##0.00'), '¥1,200.50'],
    [number(80, '"约"0元'), '约80元'],
    [{ t: 'e', v: 7 }, '#DIV/0!'],
  ]
  const file = xlsxOf(
    cases.map(([cell]) => [cell]),
    { bookType },
  )
  expect(firstColumn(file)).toEqual(cases.map(([, shown]) => shown))
})

test('each minute of a day is that minute', () => {
  const minutes = Array.from({ length: 1440 }, (_, minute) => minute)
  const file = xlsxOf(minutes.map((minute) => [number(45366 + minute / 1440, 'yyyy-mm-dd hh:mm:ss')]))
  const shown = (minute: number) =>
    new Date(Date.UTC(2024, 2, 15, 0, minute)).toISOString().slice(0, 19).replace('T', ' ')
  expect(firstColumn(file)).toEqual(minutes.map(shown))
})

test('what is hidden, struck out, not calculated or not read is marked', () => {
  const sheet = `<cols><col min="2" max="2" hidden="1"/></cols><sheetData>
    <row r="1"><c r="A1" s="1"><v>500</v></c><c r="B1"><v>40</v></c></row>
    <row r="2" hidden="1"><c r="A2" s="2"><v>45366</v></c></row>
    <row r="3"><c r="A3"><f>A1*2</f><v></v></c><c r="B3"><f>B1*2</f><v>0</v></c></row>
    <row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>`
  const file = zipOf({
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
      <Override PartName="/xl/styles.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/></Types>`,
    'xl/workbook.xml': `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheets>
      <sheet name="Costs" state="hidden" r:id="worksheet"/><sheet name="Plot" r:id="chartsheet"/></sheets>
      <calcPr fullCalcOnLoad="1"/></workbook>`,
    'xl/_rels/workbook.xml.rels': linksPart({
      worksheet: 'worksheets/sheet1.xml',
      chartsheet: 'chartsheets/sheet1.xml',
    }),
    'xl/styles.xml': `<styleSheet><fonts><font></font><font><strike/></font></fonts>
      <cellXfs><xf fontId="0"/><xf fontId="1"/><xf fontId="0" numFmtId="31"/></cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': xmlPart('worksheet', sheet),
    'xl/chartsheets/sheet1.xml': xmlPart('chartsheet', ''),
  })
  expect(workbookText(file).split(/\n+/)).toEqual([
    '[Sheet: Costs (hidden)]',
    'row| A,B (hidden)',
    '1| ~~500~~,40',
    '2 (hidden)| 2024-03-15',
    '3| =A1*2 [not calculated],=B1*2 [not calculated]',
    '[Sheet: Plot]',
    '[Chart, not read]',
  ])
})

test('an .xls with a struck-out font says that this is not read', () => {
  const plain = xlsxOf([[1]], { bookType: 'xls' })
  const stream = Buffer.from(CFB.find(CFB.read(plain, { type: 'buffer' }), 'Workbook').content)
  const font = stream.indexOf(Buffer.from([0x31, 0, 0x1a, 0]))
  const struck = Buffer.from(plain)
  struck[plain.indexOf(stream.subarray(font, font + 16)) + 6] = 8
  expect([workbookText(plain), workbookText(struck)]).toEqual([
    expect.stringMatching(/^\[Sheet/),
    expect.stringMatching(/^\[Not read .*which text is struck out/),
  ])
})

test('a time in a built-in Chinese format, which the parser shows without naming it, is no bare fraction', () => {
  expect(cellText({ t: 'n', v: 0.625, w: '15:00:00' }, { date1904: false, isUncalculated: false })).toBe('15:00:00')
})
