import assert from 'node:assert/strict'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { atLeast, type Figure, figureOf } from './support/figures.ts'
import { openStage } from './support/stage.ts'
import type { BenchOptions } from './support/suite.ts'

const DEPTHS = [
  { depth: 1, place: 'first', target: atLeast(72) },
  { depth: 10, place: 'in the top ten', target: atLeast(90) },
]

/** A line of the requests file. `gold` holds the folders of the right skills, relative to the corpus. */
interface Request {
  source: string
  query: string
  gold: string[]
}

/** How often search finds a right skill: for each source of requests, and as their mean. */
export async function* measureRouting({ corpus, requests }: BenchOptions): AsyncGenerator<Figure> {
  if (!corpus || !requests) {
    console.error('The routing suite needs --corpus <folder of skills> and --requests <file of JSON lines>.')
    console.error('Each line is {"source", "query", "gold": [folders of the right skills, relative to the corpus]}.')
    return
  }
  await using stage = await openStage()
  const root = join(stage.cwd, 'skills')
  symlinkSync(resolve(corpus), root)
  const results: { source: string; rank: number }[] = []
  for (const line of readFileSync(requests, 'utf8').trim().split('\n')) {
    const { source, query, gold } = JSON.parse(line) as Request
    for (const folder of gold) assert(existsSync(join(root, folder)), `There is no ${folder} in ${corpus}.`)
    const found = await stage.api.skills.search({ query, limit: 10 })
    const rank = found.findIndex(({ path }) => gold.some((folder) => path === join(root, folder))) + 1
    results.push({ source, rank: rank || Infinity })
  }
  for (const { depth, place, target } of DEPTHS) {
    const shares: number[] = []
    for (const [source, group] of Map.groupBy(results, (result) => result.source)) {
      const share = (100 * group.filter(({ rank }) => rank <= depth).length) / group.length
      shares.push(share)
      yield figureOf(`A right skill ${place}, ${source}, ${group.length} requests`, '%', share)
    }
    const mean = shares.reduce((sum, share) => sum + share) / shares.length
    yield figureOf(`A right skill ${place}, mean of the sources`, '%', mean, target)
  }
}
