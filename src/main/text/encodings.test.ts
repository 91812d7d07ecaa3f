import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { decode, decodeText, textOf } from './decode.ts'
import { encodeLike } from './encode.ts'

const saved = (text: string, encoding: string) => Buffer.from(iconv.encode(text, encoding, { addBOM: false }))

test.each([
  ['utf8', 'UTF-8', 'naïve 😀,100'],
  ['utf8', 'UTF-8', '\uFEFFname,100'],
  ['utf16le', 'UTF-16LE', '\uFEFFname\tamount\r\nAlice\t100\r\n'],
  ['utf16be', 'UTF-16BE', '\uFEFF张三\t100'],
  ['gbk', 'gb18030', '姓名,金额\r\n张三,100\r\n李四,200\r\n'],
  ['big5', 'Big5', '姓名,金額,備註\n陳大文,100,這是一個測試\n'],
  ['shiftjis', 'Shift_JIS', '名前,金額\n佐藤太郎,100\nこれはテストです\n'],
  ['euckr', 'EUC-KR', '이름,금액\n김철수,100\n이것은 시험입니다\n'],
  ['windows-1251', 'windows-1251', 'Имя;Сумма\nИван Петров;100\n'],
  ['windows-1252', 'windows-1252', 'Name;Preis\nCafé Müller;100,50 €\n'],
])('%s is read, named %s, and kept by an edit', (savedAs, encoding, text) => {
  const bytes = saved(text, savedAs)
  expect(decode(bytes)).toEqual({ text: text.replace('\uFEFF', ''), encoding })
  expect(textOf(bytes)).toBe(text)
  const edited = text.replace('100', '250')
  expect(encodeLike(bytes, edited, 'a.csv')).toEqual(saved(edited, savedAs))
})

test('one late emoji does not change the encoding', () => {
  const text = `${'plain line\n'.repeat(30_000)}😀`
  expect(decode(Buffer.from(text))).toEqual({ text, encoding: 'UTF-8' })
})

test.each(['one', '<meta charset="gbk">'])('the plain ASCII of %s counts as UTF-8', (text) => {
  expect(encodeLike(Buffer.from(text), 'é 张', 'a.txt').toString()).toBe('é 张')
})

test('binary and damaged files are not taken for text', () => {
  expect(decode(Buffer.from([77, 90, 0]))).toBeUndefined()
  expect(() => decodeText(Buffer.from([0xff, 0xfe, 0x41]), 'cut.md')).toThrow('cut.md is not text')
})

test('an edit is refused if the encoding lacks a character, or other bytes would change', () => {
  expect(() => encodeLike(saved('Café Müller;12,50 €', 'windows-1252'), 'Café 张三', 'a.csv')).toThrow('has no “张”')
  const withEuro = saved('姓名,金额\n张三,100€\n李四,200\n这是一个测试文件\n', 'gbk')
  expect(() => encodeLike(withEuro, 'x', 'a.csv')).toThrow('would alter other parts')
})
