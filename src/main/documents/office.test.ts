import { expect, test } from 'vitest'
import { docxOfXml, linksPart, wordRun as run, xmlPart, zipOf } from '../../testing/documents.ts'
import { officeText } from './office.ts'

const p = (...inside: string[]) => `<w:p>${inside.join('')}</w:p>`
const cell = (text: string, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${p(run(text))}</w:tc>`
const row = (...cells: string[]) => `<w:tr>${cells.join('')}</w:tr>`
const clause = (text: string) => p('<w:pPr><w:pStyle w:val="Clause"/></w:pPr>', run(text))

test('a contract reads as Word shows it', async () => {
  const body = [
    p(run('10'), run('6', '<w:vertAlign w:val="superscript"/>'), run(' and 10'), run('3', '<w:position w:val="8"/>')),
    p(run('$'), run('5', '<w:strike/>'), run('00', '<w:strike/>'), run('400'), run('cost', '<w:vanish/>')),
    p(run('10 '), run('m', '<w:rFonts w:ascii="Symbol"/>'), run('g')),
    p(
      run('1'),
      run('2', '<w:rStyle w:val="Secret"/>'),
      '<w:r><w:rPr><w:vanish/></w:rPr><w:lastRenderedPageBreak/><w:t>3</w:t></w:r>',
    ),
    p('<w:r><w:rPr><w:strike/></w:rPr><w:t>1</w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>g</w:t></w:r>'),
    p(`<w:r><w:ruby><w:rt>${run('やま')}</w:rt><w:rubyBase>${run('山')}</w:rubyBase></w:ruby></w:r>`),
    p('<w:del w:id="1"><w:r><w:delText>30</w:delText></w:r></w:del>', `<w:ins w:id="2">${run('90')}</w:ins>`),
    p('<m:oMath><m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>'),
    p(run('Sign.'), '<w:r><w:commentReference w:id="0"/></w:r>'),
    '<w:tbl>',
    row(cell('Region'), cell('Q1'), cell('Q2')),
    row(cell('North', '<w:vMerge w:val="restart"/>'), cell('10'), cell('20')),
    row(cell('', '<w:vMerge/>'), cell('30'), cell('40')),
    row(cell('Total', '<w:gridSpan w:val="2"/>'), cell('60')),
    '</w:tbl>',
    clause('Term'),
    p(run('Text.')),
    clause('Fees'),
    '<w:sectPr><w:headerReference w:type="default" r:id="header"/><w:footerReference w:type="default" r:id="footer"/></w:sectPr>',
  ]
  const list = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
  const file = docxOfXml(body.join(''), {
    'word/_rels/document.xml.rels': linksPart({
      header: 'header1.xml',
      footer: 'footer1.xml',
      comments: 'comments.xml',
    }),
    'word/header1.xml': xmlPart('w:hdr', p(run('No. 4711'))),
    'word/footer1.xml': xmlPart('w:ftr', p(run('IBAN'))),
    'word/comments.xml': xmlPart('w:comments', `<w:comment w:id="0" w:author="Ann">${p(run('Do not'))}</w:comment>`),
    'word/styles.xml': xmlPart(
      'w:styles',
      '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>' +
        '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>',
    ),
    'word/numbering.xml': xmlPart(
      'w:numbering',
      `<w:abstractNum w:abstractNumId="0">${list}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
    ),
  })
  expect((await officeText('docx', file)).split(/\n+/)).toEqual([
    '[Header: No. 4711]',
    '10<sup>6</sup> and 10<sup>3</sup>',
    '$~~500~~400[hidden: cost]',
    '10 μg',
    '1[hidden: 2][hidden: 3]',
    '~~1μg~~',
    '山(やま)',
    '[deleted: 30][inserted: 90]',
    '$r^2$',
    'Sign. [comment by Ann: Do not]',
    '| Region | Q1 | Q2 |',
    '| --- | --- | --- |',
    '| North | 10 | 20 |',
    '| [merged ↑] | 30 | 40 |',
    '| Total | [merged ←] | 60 |',
    '1. Term',
    'Text.',
    '2. Fees',
    '[Footer: IBAN]',
  ])
})

test('slides come in the order shown, with their notes', async () => {
  const slide = (root: string, text: string) =>
    xmlPart(
      root,
      `<p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld>`,
    )
  const file = zipOf({
    'ppt/presentation.xml': xmlPart(
      'p:presentation',
      '<p:sldIdLst><p:sldId id="257" r:id="slide2"/><p:sldId id="256" r:id="slide1"/></p:sldIdLst>',
    ),
    'ppt/_rels/presentation.xml.rels': linksPart({ slide1: 'slides/slide1.xml', slide2: 'slides/slide2.xml' }),
    'ppt/slides/slide1.xml': slide('p:sld', 'End'),
    'ppt/slides/slide2.xml': slide('p:sld', 'Start'),
    'ppt/slides/_rels/slide2.xml.rels': linksPart({ notesSlide: '../notesSlides/notesSlide1.xml' }),
    'ppt/notesSlides/notesSlide1.xml': slide('p:notes', 'Smile'),
  })
  expect(await officeText('pptx', file)).toBe('[Slide 1]\nStart\n\n[Speaker notes: Smile]\n\n[Slide 2]\nEnd')
})
