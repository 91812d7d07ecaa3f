import { createRequire } from 'node:module'
import type * as MathJs from 'mathjs'

const MAX_LENGTH = 2000
const MAX_DIGITS = 10_000
const SPARE_DIGITS = 80
const SHOWN_DIGITS = 30
/** The library compares within a tolerance that is a plain number, and so cannot be finer than this. */
const MAX_COMPARED_DIGITS = 300
/** The library knows pi to about this many digits, and needs it to set up its units. */
const MAX_PI_DIGITS = 1000

const STATISTICS = ['min', 'max', 'sum', 'prod', 'mean', 'median', 'std', 'variance']
const FUNCTIONS = new Set([
  ...`abs sign sqrt cbrt nthRoot pow exp ln log log2 log10 round floor ceil fix mod gcd lcm hypot factorial
  combinations permutations sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh`.split(/\s+/),
  ...STATISTICS,
])
const NODES = new Set(['ConstantNode', 'SymbolNode', 'OperatorNode', 'ParenthesisNode', 'FunctionNode'])
const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>='])
const SIGNS: Record<string, string> = { '**': '^', '×': '*', '÷': '/', '−': '-', π: 'pi', '°': ' deg' }

// The one-file build loads ten times faster than the package's thousand modules.
const library = createRequire(import.meta.url)('mathjs/lib/browser/math.js') as MathJs.MathJsInstance & typeof MathJs

/** Evaluates in decimal arithmetic, with as many digits as the largest or smallest step needs. */
export function calculate(expression: string): string {
  if (expression.length > MAX_LENGTH) throw new Error(`The expression is longer than ${MAX_LENGTH} characters.`)
  const text = plain(expression)
  const rough = mathWith(SPARE_DIGITS)
  const tree = rough.parse(text)
  tree.traverse(refuseUnlessArithmetic)
  const extent = extentOf(tree, rough)
  const compares = tree.filter((node) => library.isOperatorNode(node) && COMPARISONS.has(node.op)).length > 0
  if (compares && extent > MAX_COMPARED_DIGITS - SHOWN_DIGITS) {
    throw new Error('These numbers are too long to compare. Subtract one from the other instead.')
  }
  if (extent < SHOWN_DIGITS) return show(tree.evaluate(), rough)

  // An answer that moves with the number of digits, as tan(pi / 2) does, is only magnified rounding error.
  const withSpare = (spare: number): string => {
    const math = mathWith(extent + spare)
    return show(math.evaluate(text), math)
  }
  const answer = withSpare(SPARE_DIGITS)
  if (answer !== withSpare(2 * SPARE_DIGITS)) throw new Error('The value is undefined, as in a division by zero.')
  return answer
}

function plain(expression: string): string {
  // Unicode normalisation would turn 2² into 22, so only full-width forms are folded.
  const text = expression
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\*\*|[×÷−π°]/g, (sign) => SIGNS[sign] ?? sign)
    .trim()
  if (!text) throw new Error('The expression is empty.')
  if (/\d,\d{3}\b/.test(text) && /, /.test(text))
    throw new Error('Leave out thousands separators: write 1200, not 1,200.')
  return text
}

function mathWith(precision: number): MathJs.MathJsInstance {
  const tolerance = 10 ** -Math.min(precision - 10, MAX_COMPARED_DIGITS)
  const config = { number: 'BigNumber', precision: Math.min(precision, MAX_PI_DIGITS), relTol: tolerance, absTol: 0 }
  const math = library.create(config as never)
  const ln = (value: MathJs.BigNumber): MathJs.BigNumber => math.log(value)
  math.import({ ln, factorial: (value: MathJs.BigNumber) => math.bignumber(factorial(value)) }, { override: true })
  math.unit('deg')
  decimalsOf(math).set({ precision })
  return math
}

function decimalsOf(math: MathJs.MathJsInstance): { precision: number; set(config: { precision: number }): void } {
  return math.bignumber(0).constructor as never
}

/** The library's own stops at about a thousand digits. */
function factorial(value: MathJs.BigNumber): string {
  if (!value.isInteger() || value.isNegative()) throw new Error('A factorial needs a whole number from 0 up.')
  let product = 1n
  for (let factor = BigInt(value.toFixed()); factor > 1n; factor--) product *= factor
  return String(product)
}

function refuseUnlessArithmetic(node: MathJs.MathNode, _path: string, parent: MathJs.MathNode | null): void {
  if (library.isArrayNode(node) && library.isFunctionNode(parent) && STATISTICS.includes(parent.fn.name)) return
  if (!NODES.has(node.type) || (library.isConstantNode(node) && !library.isNumeric(node.value))) {
    throw new Error('Give one expression of numbers, without variables, text, matrices, ranges or properties.')
  }
  if (library.isFunctionNode(node) && !FUNCTIONS.has(node.fn.name)) {
    throw new Error(`There is no function ${node.fn.toString()}. There are: ${[...FUNCTIONS].join(', ')}.`)
  }
}

/** The most digits that any step takes. Inner steps come first, so a huge one is refused before it is used. */
function extentOf(node: MathJs.MathNode, math: MathJs.MathJsInstance): number {
  let extent = 0
  node.forEach((child, path) => {
    if (path !== 'fn') extent = Math.max(extent, extentOf(child, math))
  })
  refuseOutOfRange(node)
  const value: unknown = node.evaluate()
  if (!math.isBigNumber(value)) return extent
  if (!value.isFinite()) throw new Error(`${node.toString()} has no finite value: it is undefined or too large.`)
  const digits = Math.abs(value.e) + (library.isConstantNode(node) ? value.decimalPlaces() : 0)
  if (digits > MAX_DIGITS) throw new Error(`${node.toString()} takes more than ${MAX_DIGITS} digits.`)
  return Math.max(extent, digits)
}

/** What the library would take for ever over, or answer wrongly. */
function refuseOutOfRange(node: MathJs.MathNode): void {
  if (!library.isOperatorNode(node) && !library.isFunctionNode(node)) return
  const name = library.isFunctionNode(node) ? node.fn.name : node.fn
  const isZero = (part: MathJs.MathNode | undefined): boolean => String(part?.evaluate()) === '0'
  const counts = ['factorial', 'combinations', 'permutations'].includes(name)
  if (counts && Number(node.args.at(-1)?.evaluate()) > MAX_DIGITS) {
    throw new Error(`${node.toString()} is too large to calculate.`)
  }
  if (name === 'mod' && isZero(node.args[1])) throw new Error(`${node.toString()} is a division by zero.`)
  if (['pow', 'exp'].includes(name) && isZero(node) && !isZero(node.args[0])) {
    throw new Error(`${node.toString()} is too small to calculate.`)
  }
}

function show(value: unknown, math: MathJs.MathJsInstance): string {
  if (typeof value === 'function') throw new Error('Give the function its arguments, as in sqrt(2).')
  if (!math.isBigNumber(value)) {
    return math.format(value, { precision: math.isComplex(value) ? 14 : SHOWN_DIGITS, lowerExp: -9, upperExp: 30 })
  }
  // The last digits hold only rounding error, such as what is left of sin(pi).
  const { precision } = decimalsOf(math)
  const clean = value.toDecimalPlaces(precision - 10).toSignificantDigits(precision - 10)
  if (clean.isInteger()) return clean.toFixed()
  const rounded = clean.toSignificantDigits(Math.max(SHOWN_DIGITS, clean.e + 10))
  return rounded.e < -9 ? rounded.toExponential() : rounded.toFixed()
}
