import type { Figure } from './figures.ts'
import { rounded } from './report.ts'

const PANEL = { width: 400, height: 92, label: 62, bar: 250 }
const COLUMNS = 2

/** A small bar chart for each figure, each on its own linear scale. */
export function chartOf(figures: Figure[]): string {
  const [width, height] = [PANEL.width * COLUMNS + 20, PANEL.height * Math.ceil(figures.length / COLUMNS) + 24]
  const panels = figures.map((figure, index) => {
    const [x, y] = [20 + (index % COLUMNS) * PANEL.width, 28 + Math.floor(index / COLUMNS) * PANEL.height]
    return `<g transform="translate(${x} ${y})">${panelOf(figure)}</g>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="system-ui, sans-serif" font-size="12" fill="#1c1d24">
<rect width="100%" height="100%" rx="8" fill="#fff"/>
${panels.join('\n')}
</svg>
`
}

function panelOf({ measure, unit, ours, others }: Figure): string {
  const entries = Object.entries({ Prentice: ours, ...others })
  const longest = Math.max(...entries.map(([, { median }]) => median))
  const bars = entries.map(([name, { median }], row) => {
    const length = Math.max(1, Math.round((median / longest) * PANEL.bar))
    const y = 20 + row * 18
    return (
      `<text y="${y}" fill="#5c5f6d">${name}</text>` +
      `<rect x="${PANEL.label}" y="${y - 10}" width="${length}" height="12" rx="2" fill="${row ? '#c3c5cf' : '#4f5ad5'}"/>` +
      `<text x="${PANEL.label + length + 6}" y="${y}">${rounded(median)}</text>`
    )
  })
  return `<text font-weight="600">${measure} (${unit})</text>${bars.join('')}`
}
