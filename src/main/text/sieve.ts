import { type AST, RegExpParser } from '@eslint-community/regexpp'

/** Takes bytes as a string, one character each. */
type Test = (bytes: string) => boolean

const HIGH_BYTE = /[\x80-\xFF]/

/**
 * Makes a quick test that is false only for files whose text none of the expressions can match. It looks for the ASCII
 * that they require, which is the same bytes in every encoding but UTF-16.
 */
export function sieveFor(...expressions: RegExp[]): (bytes: Buffer) => boolean {
  const tests = expressions.map((expression) => {
    const { pattern, flags } = new RegExpParser().parseLiteral(String(expression))
    // With these flags, ignoring case makes some letters outside ASCII equal to ones inside it.
    return flags.unicode || flags.unicodeSets ? () => true : testOf(pattern, flags.ignoreCase)
  })
  return (bytes) => {
    const view = bytes.toString('latin1')
    return view.includes('\0') || tests.some((test) => test(view))
  }
}

function testOf(node: AST.Pattern | AST.Element, ignoresCase: boolean): Test {
  if (node.type === 'Character') return testOfAll([node], ignoresCase)
  if (node.type === 'Quantifier' && node.min > 0) return testOf(node.element, ignoresCase)
  if (node.type !== 'Pattern' && node.type !== 'Group' && node.type !== 'CapturingGroup') return () => true
  const mayIgnoreCase = ignoresCase || (node.type === 'Group' && node.modifiers !== null)
  const alternatives = node.alternatives.map(({ elements }) => testOfAll(elements, mayIgnoreCase))
  return (bytes) => alternatives.some((test) => test(bytes))
}

function testOfAll(elements: AST.Element[], ignoresCase: boolean): Test {
  const words = ['']
  const others: Test[] = []
  for (const element of elements) {
    if (element.type === 'Character' && element.value < 0x80) {
      words[words.length - 1] += `\\x${element.value.toString(16).padStart(2, '0')}`
    } else {
      words.push('')
      others.push(element.type === 'Character' ? (bytes) => HIGH_BYTE.test(bytes) : testOf(element, ignoresCase))
    }
  }
  const required = words.filter(Boolean).map((word) => new RegExp(word, ignoresCase ? 'i' : ''))
  return (bytes) => required.every((word) => word.test(bytes)) && others.every((test) => test(bytes))
}
