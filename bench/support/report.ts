import { type Figure, isMet, type Spread } from './figures.ts'

export function rounded(value: number): string {
  return value.toLocaleString(
    'en',
    value < 100 ? { maximumSignificantDigits: value < 10 ? 2 : 3 } : { maximumFractionDigits: 0 },
  )
}

function shown(spread: Spread | undefined): string {
  if (!spread) return ''
  const [median, min, max] = [spread.median, spread.min, spread.max].map(rounded)
  return min === max ? `${median}` : `${median} (${min}–${max})`
}

function verdict(figure: Figure): string {
  return figure.target ? `${figure.target.text}: ${isMet(figure) ? 'met' : '**missed**'}` : ''
}

/** One line, for progress. */
export function lineOf(figure: Figure): string {
  const others = Object.entries(figure.others ?? {}).map(([name, spread]) => `${name} ${shown(spread)}`)
  return [`${figure.measure}: ${shown(figure.ours)} ${figure.unit}`, ...others, verdict(figure)]
    .filter(Boolean)
    .join('; ')
}

/** A Markdown table of medians, each with its range. */
export function tableOf(figures: Figure[]): string {
  const others = [...new Set(figures.flatMap((figure) => Object.keys(figure.others ?? {})))]
  const head = ['Measure', figures.find(({ label }) => label)?.label ?? 'Prentice', ...others, 'Target']
  const rows = figures.map((figure) => [
    `${figure.measure} (${figure.unit})`,
    shown(figure.ours),
    ...others.map((name) => shown(figure.others?.[name])),
    verdict(figure),
  ])
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
