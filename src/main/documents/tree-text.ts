import type { OfficeAttachment, OfficeContentNode as Node, OfficeParserAST } from 'officeparser'
import { formatted, joinRuns } from './inline-text.ts'
import { MERGED, tableText } from './tables.ts'

type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>
type Chart = OfficeAttachment['chartData']
type Charts = Map<string, Chart>

/**
 * A parsed document as Markdown for a model. The parser's own Markdown escapes prices, drops comments, pictures and
 * page headers, and spreads a table with merged cells over many lines of HTML.
 */
export function treeText({ content, auxiliary, attachments }: OfficeParserAST): string {
  const charts: Charts = new Map(attachments.map(({ name, chartData }) => [name, chartData]))
  const margins = (label: string, nodes: Node[] = []): string[] =>
    [...new Set(nodes.map((node) => oneLine(blocks(node.children, charts))))]
      .filter(Boolean)
      .map((text) => `[${label}: ${text}]`)
  return [...margins('Header', auxiliary?.headers), blocks(content, charts), ...margins('Footer', auxiliary?.footers)]
    .filter(Boolean)
    .join('\n\n')
}

const oneLine = (text: string): string => text.trim().replaceAll(/\n+/g, ' ')

function isInline(node: Node): boolean {
  return node.type === 'text' || node.type === 'break' || (node.type === 'code' && node.metadata?.math === 'inline')
}

function blocks(nodes: Node[] = [], charts: Charts): string {
  if (nodes.some(isInline)) return inline(nodes, charts)
  return nodes
    .map((node) => textOf(node, charts))
    .filter((text) => text.trim())
    .join('\n\n')
}

function inline(nodes: Node[] = [], charts: Charts): string {
  const isBlock = (node: Node): boolean => !isInline(node) && node.type !== 'image'
  return joinRuns(nodes.map((node) => (isBlock(node) ? `\n\n${textOf(node, charts)}\n\n` : textOf(node, charts))))
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim()
}

/** A node, followed by the notes and comments that hang on it. */
function textOf(node: Node, charts: Charts): string {
  const asides = [...(node.notes ?? []), ...(node.comments ?? [])].map((aside) => textOf(aside, charts))
  return [ownText(node, charts), ...asides.filter(Boolean)].join(node.type === 'slide' ? '\n\n' : ' ')
}

function ownText(node: Node, charts: Charts): string {
  const inside = (): string => (node.children?.length ? blocks(node.children, charts) : (node.text ?? ''))
  switch (node.type) {
    case 'text': {
      const { link, linkType, placeholder, field } = node.metadata ?? {}
      const text = formatted(node.text ?? '', node.formatting)
      if (placeholder) return `[not filled in: ${text}]`
      if (field) return field === 'page' ? '(page number)' : '(page count)'
      return link && linkType === 'external' && link !== text && text.trim() ? `[${text}](${link})` : text
    }
    case 'break':
      return '\n'
    case 'heading':
      return node.text?.trim() ? `${'#'.repeat(Math.min(node.metadata?.level ?? 1, 6))} ${inside()}` : inside()
    case 'list':
      return listItem(node, inside())
    case 'table':
      return tableText(gridOf(node, charts))
    case 'code':
      if (!node.metadata?.math) return `\`\`\`\n${node.text ?? ''}\n\`\`\``
      return node.metadata.math === 'inline' ? `$${node.text}$` : `$$${node.text}$$`
    case 'image':
      return node.metadata?.altText ? `[Picture, not read: ${oneLine(node.metadata.altText)}]` : '[Picture, not read]'
    case 'embed':
      return `[Embedded content, not read: ${node.metadata?.url ?? ''}]`
    case 'chart':
      return chartText(charts.get(node.metadata?.attachmentName ?? ''))
    case 'slide':
      return `[Slide ${node.metadata?.slideNumber}${node.metadata?.hidden ? ', hidden' : ''}]\n${inside()}`
    case 'note': {
      const label = node.metadata?.noteType ?? 'Speaker notes'
      return node.text?.trim() || node.children?.length ? `[${label}: ${oneLine(inside())}]` : ''
    }
    case 'comment':
      return `[comment${node.metadata?.author ? ` by ${node.metadata.author}` : ''}: ${oneLine(inside())}]`
    default:
      return inside()
  }
}

function listItem({ metadata }: NodeOf<'list'>, text: string): string {
  const { listType, itemIndex = 0, indentation = 0, marker, style, isTask, checked } = metadata ?? {}
  const level = /^heading ?([1-6])$/i.exec(style ?? '')?.[1]
  const lead = level ? `${'#'.repeat(Number(level))} ` : '  '.repeat(indentation)
  const label = listType === 'ordered' ? (marker ?? `${itemIndex + 1}.`) : '-'
  return lead + [label, isTask && (checked ? '☑' : '☐'), text].filter(Boolean).join(' ')
}

function gridOf(table: NodeOf<'table'>, charts: Charts): (string | undefined)[][] {
  const rows = table.children?.filter(({ type }) => type === 'row') ?? []
  const grid = rows.map((): (string | undefined)[] => [])
  for (const [y, row] of rows.entries()) {
    let x = 0
    for (const cell of row.children ?? []) {
      const { col = 0, rowSpan = 1, colSpan = 1 } = (cell.type === 'cell' && cell.metadata) || {}
      x = Math.max(x, col)
      while (grid[y]?.[x] !== undefined) x++
      for (const [down, covered] of grid.slice(y, y + rowSpan).entries()) {
        for (let right = 0; right < colSpan; right++) {
          covered[x + right] = down ? MERGED.up : right ? MERGED.left : textOf(cell, charts)
        }
      }
      x += colSpan
    }
  }
  return grid
}

function chartText(chart: Chart): string {
  if (!chart?.dataSets.length) return '[Chart, not read]'
  // A chart stores only the points that have a value, each with its place.
  const placed = (values: string[] = [], places?: number[]): Map<number, string> =>
    new Map(values.map((value, at) => [places?.[at] ?? at, value]))
  const columns = [
    { name: chart.xAxisTitle, values: placed(chart.shownLabels ?? chart.labels, chart.labelIndexes) },
    ...chart.dataSets.flatMap(({ name, xValues, xValueIndexes, values, shownValues, valueIndexes }) => [
      ...(xValues ? [{ name: `${name ?? ''} (x)`, values: placed(xValues, xValueIndexes) }] : []),
      { name, values: placed(shownValues ?? values, valueIndexes) },
    ]),
  ]
  const points = [...new Set(columns.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => a - b)
  const rows = points.map((point) => columns.map(({ values }) => values.get(point)))
  const title = [chart.title, chart.yAxisTitle].filter(Boolean).join('; ')
  return `[Chart${title && `: ${title}`}]\n${tableText([columns.map(({ name }) => name), ...rows])}`
}
