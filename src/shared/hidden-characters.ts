/** A stretch of text. A `hidden` one names characters that would not show. */
export interface Stretch {
  text: string
  hidden?: boolean
}

const INVISIBLE = String.raw`[[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]--[\t \u3000]]`
/** Joiners and style marks belong in emoji, and in the scripts that need them, such as Persian and Hindi. */
const IN_PLACE = [
  String.raw`\p{RGI_Emoji}`,
  String.raw`\p{Extended_Pictographic}[\uFE0E\uFE0F]`,
  String.raw`[[\p{L}\p{M}]--[\p{sc=Latin}\p{sc=Han}\p{Default_Ignorable_Code_Point}]][\u200C\u200D]`,
].join('|')
/** What can move a terminal's cursor, or reorder the text after it. */
const CONTROLS = /[[\p{Cc}\u202A-\u202E\u2066-\u2069]--[\t\n]]+/gv
const TAGS = { first: 0xe0020, last: 0xe007e, offset: 0xe0000 }

const anyInvisible = new RegExp(INVISIBLE, 'v')
// Made on first use: the list of emoji takes milliseconds to compile, and most text has nothing hidden.
let hiddenRun: RegExp | undefined

/** Each run of characters that a model reads, or a shell runs, and a person does not see. */
export function* hiddenRuns(line: string): Generator<{ index: number; characters: string }> {
  if (!anyInvisible.test(line)) return
  hiddenRun ??= new RegExp(`${IN_PLACE}|(${INVISIBLE}+)`, 'gv')
  for (const { 1: characters, index } of line.matchAll(hiddenRun)) if (characters) yield { index, characters }
}

/** Splits a line into what shows and the names of what does not. */
export function revealHidden(line: string): Stretch[] {
  const stretches: Stretch[] = []
  let shown = 0
  for (const { index, characters } of hiddenRuns(line)) {
    if (index > shown) stretches.push({ text: line.slice(shown, index) })
    stretches.push({ text: namesOf(characters), hidden: true })
    shown = index + characters.length
  }
  if (shown < line.length) stretches.push({ text: line.slice(shown) })
  return stretches
}

/** For one line that a person judges, such as a file's name: `notes‹U+202E›txt.sh`. A line break is named too. */
export function visibleText(line: string): string {
  return revealHidden(line)
    .map(({ text, hidden }) => (hidden ? `‹${text}›` : text))
    .join('')
}

/** The same for a command or a diff, which keeps its lines. */
export function visibleLines(text: string): string {
  return text.split('\n').map(visibleText).join('\n')
}

/** For prose, where a no-break space or half of a streamed emoji is no trick: only controls are named. */
export function visibleControls(text: string): string {
  return text.replace(CONTROLS, (characters) => `‹${namesOf(characters)}›`)
}

/** Tag characters spell out text that a model reads and a person cannot see, so they are shown as that text. */
function namesOf(characters: string): string {
  return Array.from(characters, (character) => {
    const code = character.codePointAt(0) ?? 0
    if (code >= TAGS.first && code <= TAGS.last) return String.fromCodePoint(code - TAGS.offset)
    return ` U+${code.toString(16).toUpperCase().padStart(4, '0')} `
  })
    .join('')
    .replaceAll('  ', ' ')
    .trim()
}
