import { expect, test } from 'vitest'
import { parseCheck } from './check.ts'

const check = (expectation: string) => parseCheck(`#About\r\nprompt: Hi\r\nexpect:\r\n  ${expectation}\r\n`, 'a.yaml')

test.for(['contains: Issue #42', 'contains: #42', 'contains:\r\n    - 见 #四十二'])(
  '%j is refused, with the cause',
  (typed) => {
    expect(() => check(typed)).toThrow(/reads the # in “(contains:|-) .*#(42|四十二)” as the start of a comment/)
  },
)

test.for([
  ['contains: "Issue #42" #quoted', 'Issue #42'],
  ['contains: Issue # a comment', 'Issue'],
  ['contains: C#9\r\n  #not_contains: Java', 'C#9'],
  ['contains: |\r\n    Issue #42', 'Issue #42'],
] as const)('%j means %j', ([typed, meant]) => {
  expect(check(typed).expect.contains).toEqual([meant])
})
