import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const COMMON =
  `the a of to and in for with when use this that from on is are you it as by or file data code project user
review build test deploy report create update check convert analyse search format release service model query table
document image script config error request schema package branch cloud network security design market budget email`.split(
    /\s+/,
  )
const SYLLABLES = 'ba co de fi gu ha jo ki lu ma ne or pa qui ra so ta un ve wo xi yo za ter'.split(' ')

/** Seeded prose with a real text's long tail: mostly common words, and some 14,000 rare ones. */
export function createWriter(seed: number): (characters: number) => string {
  let state = seed
  const random = (): number => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
  const pick = (list: string[], skew: number): string => list[Math.floor(random() ** skew * list.length)] ?? ''
  const word = (): string =>
    random() < 0.85 ? pick(COMMON, 1.5) : [2, 2, 1].map((skew) => pick(SYLLABLES, skew)).join('')
  return (characters) => {
    let text = word()
    while (text.length < characters) text += ` ${word()}`
    return text
  }
}

export function skillText(name: string, write: (characters: number) => string): string {
  const steps = Array.from({ length: 20 }, (_, step) => `${step + 1}. ${write(295)}`).join('\n')
  return `---\nname: ${name}\ndescription: ${write(300)}\n---\n\n# ${name}\n\n${steps}\n`
}

/** Skills with 300-character descriptions and 6 KB bodies. */
export function writeSkills(root: string, count: number): void {
  const write = createWriter(count)
  for (let index = 0; index < count; index++) {
    const name = `${write(8).replaceAll(' ', '-')}-${index}`
    mkdirSync(join(root, name), { recursive: true })
    writeFileSync(join(root, name, 'SKILL.md'), skillText(name, write))
  }
}

/** Some 450 characters of a reply: prose, a list, a table and code. */
export function markdownPart(part: number): string {
  const code = `export function add${part}(a: number, b: number): number {\n  return a + b // sum\n}\n`
  return [
    `## Part ${part}`,
    'Some **bold** text with `code` and a [link](https://example.com) that runs on until it wraps in the window.',
    '- one *item*\n- another item',
    `| a | b |\n|-|-|\n| 1 | ${part} |`,
    `\`\`\`ts\n${code.repeat(3)}\`\`\`\n\n`,
  ].join('\n\n')
}

export function markdownOf(characters: number): string {
  let text = ''
  for (let part = 0; text.length < characters; part++) text += markdownPart(part)
  return text
}

/** Two editions of a file differ in every line but each fifth, which is what makes a diff slow. */
export function editionOf(edition: number, lines: number): string {
  const line = (index: number): string => `Line ${index}${index % 5 ? ` of edition ${edition}` : ''}.\n`
  return Array.from({ length: lines }, (_, index) => line(index)).join('')
}
