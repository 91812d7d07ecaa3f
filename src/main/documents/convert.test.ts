import { CFB } from '@e965/xlsx'
import { createJimp } from '@jimp/core'
import jpeg from '@jimp/js-jpeg'
import tiff from 'utif2'
import { expect, test } from 'vitest'
import { HEIC, PDF_SCAN, pdfOfPages, pdfText as at, xlsxOf } from '../../testing/documents.ts'
import { documentText } from './convert.ts'
import { htmlToMarkdown } from './html.ts'
import { picturesOf } from './pictures.ts'

test('a PDF keeps form values by their labels and figures in their columns, and marks a scan', async () => {
  const statement = [
    at('Item') + at('Debit', 200) + at('Credit', 400),
    at('ACME', 20, 130) + at('500.00', 200, 130),
    at('Bob', 20, 110) + at('700.00', 400, 110),
  ]
  const formula = at('CO') + at('2', 32, 148, 7) + at(' is a gas that plants take in', 35.5)
  const field = '/FT/Tx/T(name)/V(Alice Example)/Rect[80 145 300 162]'
  const bytes = pdfOfPages([at('Name:'), statement.join(''), formula, PDF_SCAN, ''], field)
  const [form, table = '', ...rest] = (await documentText({ format: 'pdf', bytes })).split(/\n\n(?=\[Page)/)
  expect(form).toMatch(/^\[Page 1\]\nName: +Alice Example$/)
  const columnOf = (word: string) =>
    table
      .split('\n')
      .find((line) => line.includes(word))!
      .indexOf(word)
  expect([columnOf('500.00'), columnOf('700.00')]).toEqual([columnOf('Debit'), columnOf('Credit')])
  expect(rest).toEqual([
    '[Page 3]\nCO<sub>2</sub> is a gas that plants take in',
    '[Page 4: a picture, whose words are not read as text]',
    '[Page 5, blank]',
  ])
})

test('an e-mail is decoded, and each attached file is read or marked', async () => {
  const base64 = (content: string | Buffer) => Buffer.from(content).toString('base64')
  const part = (type: string, content: string | Buffer) =>
    `--b\nContent-Type: ${type}\nContent-Transfer-Encoding: base64\n\n${base64(content)}\n`
  const mail = [
    `From: a@example.com\nSubject: =?utf-8?B?${base64('发票')}?=\nContent-Type: multipart/mixed; boundary=b\n\n`,
    part('text/plain; charset=utf-8', '金额 100'),
    part('application/octet-stream; name=a.xlsx', xlsxOf([[7]])),
    part('application/zip; name=b.zip', 'PK\0\0\x01'),
    '--b--',
  ]
  expect((await documentText({ format: 'mail', bytes: Buffer.from(mail.join('')) })).split('\n\n')).toEqual([
    'From: a@example.com\nSubject: 发票',
    '金额 100',
    '[Attached file: a.xlsx]\n[Sheet: Sales]\nrow| A\n1| 7\n[End of a.xlsx]',
    '[Attached file, not read: b.zip]',
  ])
})

test('an Outlook message is read in the encoding that it names', async () => {
  const file = CFB.utils.cfb_new()
  const add = (name: string, content: Buffer) => CFB.utils.cfb_add(file, name, content)
  add('__substg1.0_0037001F', Buffer.from('Invoice', 'utf16le'))
  add('__substg1.0_1000001E', Buffer.from('bdf0b6ee20313030', 'hex'))
  // After its header, one property: the code page is 936.
  add(
    '__properties_version1.0',
    Buffer.concat([Buffer.alloc(32), Buffer.from('0300fd3f06000000a803000000000000', 'hex')]),
  )
  const bytes = Buffer.from(CFB.write(file, { type: 'buffer' }))
  expect(await documentText({ format: 'mail', bytes })).toBe('Subject: Invoice\n\n金额 100')
})

test('a notebook comes by cells, without its base64', async () => {
  const outputs = [{ data: { 'image/png': 'A'.repeat(5000), 'text/plain': ['<Figure>'] } }]
  const bytes = Buffer.from(JSON.stringify({ cells: [{ cell_type: 'code', source: ['x = 1\n', 'plot(x)'], outputs }] }))
  expect(await documentText({ format: 'notebook', bytes })).toMatch(
    /\[Cell 1: code\]\nx = 1\nplot\(x\)\n\[Output\]\n<Figure>\n\[image\/png, not read\]$/,
  )
})

test('in a web page, cells stay under their headings', () => {
  const html = `<table><tr><th>Region<th>Q1<th>Q2<tr><td rowspan=2>North<td>10<sup>6</sup><td><s>5</s>4
    <tr><td>30<td>40<tr><td colspan="2">Total<td>60</table>`
  expect(htmlToMarkdown({ html }).split('\n').slice(2)).toEqual([
    '| North | 10<sup>6</sup> | ~~5~~4 |',
    '| [merged ↑] | 30 | 40 |',
    '| Total | [merged ←] | 60 |',
  ])
})

test.each([
  ['$<span style="text-decoration: line-through">500</span>400', '$~~500~~400'],
  ['10<span style="vertical-align:super">6</span>', '10<sup>6</sup>'],
  ['<math><mfrac><mn>1</mn><msup><mn>10</mn><mn>6</mn></msup></mfrac></math>', '1/10^6'],
  ['<input value=Ann><input type=checkbox checked><input type=hidden value=x>', '[Ann]☑'],
  ['<select><option>No</option><option selected>Yes</option></select>', 'Yes'],
  ['<h2><button>Refunds?</button></h2><button>Copy</button>', '##Refunds?'],
  ['<ol start=4><li>a<li>b</ol>', '4.a5.b'],
  ['<ol start=4><li>a<li value="9">b<li>c</ol>', '-(4)a-(9)b-(10)c'],
  [
    '<ol type=a start=26><li>x<ol type=I reversed start=4><li><p>y</p><li>z</ol><li>w<ul><li>v</ul></ol>',
    '-(z)x-(IV)y-(III)z-(aa)w-v',
  ],
  ['<ol style="list-style-type: lower-roman"><li>a<ol><li>b</ol><li>c</ol>', '-(i)a1.b-(ii)c'],
  ['<iframe src="/prices"></iframe>', '[Embeddedcontent,notread:/prices]'],
])('HTML keeps what a browser shows of %s', (html, shown) => {
  expect(htmlToMarkdown({ html }).replaceAll(/\s/g, '')).toBe(shown)
})

test('a photo from a phone and a turned page from a scanner become upright JPEGs', async () => {
  const picture = async (bytes: Uint8Array) =>
    createJimp({ formats: [jpeg] }).fromBuffer(Buffer.from((await picturesOf({ bytes, pages: [1] }))[0]!))
  const [red, green] = (await picture(HEIC)).bitmap.data
  expect([red! > 240, green! < 15]).toEqual([true, true])

  // Its left half is white, and is the top once it is turned.
  const pixels = new Uint8Array(32 * 16 * 4).map((_, at) => (at % 4 === 3 || at % 128 < 64 ? 255 : 0))
  const page = await picture(new Uint8Array(tiff.encodeImage(pixels, 32, 16, { t274: [6] } as any)))
  expect([page.width, page.height, page.getPixelColor(8, 4), page.getPixelColor(8, 28)]).toEqual([
    16, 32, 0xffffffff, 0xff,
  ])
})
