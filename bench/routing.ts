import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { type App, createApp } from '../src/main/app.ts'

const DEPTH = 10

/** A line of the requests file. `gold` holds the folders of the right skills, relative to the corpus. */
interface Request {
  source: string
  query: string
  gold: string[]
}

/** The percent of requests with a right skill first, in the top five and in the top ten. */
export interface RoutingFigures {
  source: string
  requests: number
  top1: number
  top5: number
  top10: number
  medianMs: number
}

interface Result {
  source: string
  rank: number
  ms: number
}

/** How well search finds the right skill: for each source of requests, and last their mean. */
export async function measureRouting(corpusFolder: string, requestsFile: string): Promise<RoutingFigures[]> {
  const lines = readFileSync(requestsFile, 'utf8').trim().split('\n')
  const requests = lines.map((line) => JSON.parse(line) as Request)
  const userHome = mkdtempSync(join(tmpdir(), 'prentice-routing-'))
  const cwd = join(userHome, 'project')
  mkdirSync(cwd)
  symlinkSync(resolve(corpusFolder), join(cwd, 'skills'), 'junction')
  const app = createApp({ userHome, cwd, env: {} })
  try {
    await app.skills.loadAll()
    const results: Result[] = []
    for (const request of requests) results.push(await resultOf(app, join(cwd, 'skills'), request))
    const sources = Array.from(
      Map.groupBy(results, ({ source }) => source),
      ([source, group]) => figuresOf(source, group),
    )
    const mean = (key: 'top1' | 'top5' | 'top10'): number =>
      sources.reduce((sum, figures) => sum + figures[key], 0) / sources.length
    return [...sources, { ...figuresOf('mean', results), top1: mean('top1'), top5: mean('top5'), top10: mean('top10') }]
  } finally {
    await app.close()
    rmSync(userHome, { recursive: true, force: true })
  }
}

async function resultOf(app: App, root: string, { source, query, gold }: Request): Promise<Result> {
  const started = performance.now()
  const found = await app.api.skills.search({ query, limit: DEPTH })
  const ms = performance.now() - started
  const rank = found.findIndex(({ path }) => gold.some((folder) => path === join(root, folder))) + 1
  return { source, rank: rank || Infinity, ms }
}

function figuresOf(source: string, results: Result[]): RoutingFigures {
  const within = (depth: number): number => (100 * results.filter(({ rank }) => rank <= depth).length) / results.length
  const times = results.map(({ ms }) => ms).sort((one, other) => one - other)
  const medianMs = times[Math.floor(times.length / 2)] ?? 0
  return { source, requests: results.length, top1: within(1), top5: within(5), top10: within(DEPTH), medianMs }
}

if (import.meta.main) {
  const [corpus, requests] = process.argv.slice(2)
  if (!corpus || !requests) throw new Error('Usage: node bench/routing.ts <folder of skills> <requests.jsonl>')
  const rounded = JSON.stringify(await measureRouting(corpus, requests), (_, value: unknown) =>
    typeof value === 'number' ? Number(value.toFixed(1)) : value,
  )
  console.table(JSON.parse(rounded))
}
