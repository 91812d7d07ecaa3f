import type { TextFormatting } from 'officeparser'

/** What the Symbol font shows for the codes from 0x20, and from 0xA0. Its "m" is μ, so 10 μg would read as 10 mg. */
const SYMBOL_LOW = ' !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼'
const SYMBOL_HIGH = '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑'
const WINGDINGS: Record<number, string> = {
  0x6f: '☐',
  0x78: '☒',
  0xa7: '▪',
  0xa8: '☐',
  0xe0: '→',
  0xfb: '✗',
  0xfc: '✓',
  0xfd: '☒',
  0xfe: '☑',
}

function inFont(text: string, font: string | undefined): string {
  if (!font || !/^(Symbol$|Wingdings|Webdings)/.test(font)) return text
  // Word keeps these fonts' codes either as they are, or moved up to U+F000.
  return text.replaceAll(/[!-\xFF\uF021-\uF0FF]/g, (character) => {
    const code = character.charCodeAt(0) & 0xff
    if (font === 'Symbol') return SYMBOL_LOW[code - 0x20] ?? SYMBOL_HIGH[code - 0xa0] ?? '[symbol]'
    return (font === 'Wingdings' && WINGDINGS[code]) || '[symbol]'
  })
}

/** A run of text, with the formatting that changes what it says. */
export function formatted(text: string, formatting: TextFormatting = {}): string {
  const shown = inFont(text, formatting.font)
  let core = shown.trim()
  if (!core) return shown
  const before = shown.slice(0, shown.indexOf(core))
  const after = shown.slice(before.length + core.length)
  if (formatting.superscript) core = `<sup>${core}</sup>`
  if (formatting.subscript) core = `<sub>${core}</sub>`
  if (formatting.strikethrough) core = `~~${core}~~`
  return before + core + after
}

/** Editors split a run anywhere, even inside a number. */
export function joinRuns(runs: string[]): string {
  return runs.join('').replaceAll(/<\/(su[pb])><\1>|~~~~/g, '')
}
