import fc from 'fast-check'
import { expect, test } from 'vitest'
import { calculate } from '../../../../resources/skills/calculator/calculate.ts'

test.each([
  ['0.1 + 0.2', '0.3'],
  ['0.1 + 0.2 == 0.3', 'true'],
  ['round(1.005, 2)', '1.01'],
  ['1 / 3 * 3', '1'],
  ['floor(0.9999999999999999)', '0'],
  ['2^100', String(2n ** 100n)],
  ['3^5000', String(3n ** 5000n)],
  ['10^600 + 1 - 10^600', '1'],
  ['2^2000 mod 7', '4'],
  ['1000! / 998!', '999000'],
  ['1e-200', '1e-200'],
  ['15% * 240', '36'],
  ['240 + 15%', '276'],
  ['17 % 5', '2'],
  ['sin(pi)', '0'],
  ['cos(60°)', '0.5'],
  ['log(8, 2)', '3'],
  ['mean([2, 4, 9])', '5'],
  ['combinations(52, 5)', '2598960'],
  ['permutations(5)', '120'],
  ['212 degF to degC', '100 degC'],
  ['（1＋2）×3**2', '27'],
])('%s is calculated exactly', (expression, result) => {
  expect(calculate(expression)).toBe(result)
})

test('agrees with BigInt on whole numbers of any size', () => {
  const whole = fc.bigInt(1n, 10n ** 120n)
  fc.assert(
    fc.property(whole, whole, whole, (a, b, c) => {
      expect(calculate(`(${a} * ${b} - 1) mod ${c}`)).toBe(String((a * b - 1n) % c))
    }),
    { seed: 1, numRuns: 15 },
  )
})

test.each([
  ['', /empty/],
  ['1 / 0', /no finite value/],
  ['tan(pi / 2)', /undefined/],
  ['5 mod 0', /division by zero/],
  ['0.5^1e17', /too small/],
  ['sum(1,200, 3,400)', /thousands separators/],
  ['9^9^9', /more than 10000 digits/],
  ['1e9!', /too large/],
  ['combinations(1e12, 5e11)', /too large/],
  ['sum(1:1e12)', /ranges/],
  ['[[1, 1], [1, 0]]^1e15', /matrices/],
  ['2^2000 + 1 == 2^2000', /too long to compare/],
  ['f(x) = f(x)', /without variables/],
  ['sqrt.constructor("return process")', /no function/],
  ['evaluate("1")', /no function evaluate/],
  ['2²', /Syntax error/],
  ['1,000 + 1', /Unexpected operator ,/],
  ['1+'.repeat(2000), /longer than/],
])('bad expression %# is refused with the cause', (expression, cause) => {
  expect(() => calculate(expression)).toThrow(cause)
})
