import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir, totalmem } from 'node:os'
import { join } from 'node:path'
import { Command } from 'commander'
import { ensureDisplay } from '../scripts/machine/display.ts'
import { findElectron } from '../scripts/machine/electron.ts'
import { projectRoot, runScript } from '../scripts/run-script.ts'
import { measureCost } from './cost/suite.ts'
import { PEER_PACKAGES } from './peers/contenders.ts'
import { DEFAULT_PEERS, installPeers, isOffline, rerunOffline } from './peers/install.ts'
import { measurePeers } from './peers/suite.ts'
import { measureRecall } from './recall/suite.ts'
import { measureRouting } from './routing.ts'
import { SCALE_SUITES } from './scale/suite.ts'
import { chartOf } from './support/chart.ts'
import { type Figure, milliseconds } from './support/figures.ts'
import { lineOf, tableOf } from './support/report.ts'
import type { BenchOptions, Suite } from './support/suite.ts'
import { measureWindow } from './window/suite.ts'

const SUITES: Record<string, Suite> = {
  peers: measurePeers,
  cost: measureCost,
  routing: measureRouting,
  recall: measureRecall,
  window: measureWindow,
  ...SCALE_SUITES,
}

const PEERS_OF: Record<string, (keyof typeof PEER_PACKAGES)[]> = { peers: ['pi', 'Codex'], cost: ['pi'] }

const DOC = join(projectRoot, 'docs/performance.md')

const command = new Command('npm run bench --')
  .argument('[suites...]', `any of ${Object.keys(SUITES).join(', ')}; scale is all from skills on (default: all)`)
  .option('--peers <folder>', 'where pi and Codex are, or will be, installed', DEFAULT_PEERS)
  .option('--corpus <folder>', 'real skills')
  .option('--requests <file>', 'labelled requests for those skills, as JSON lines')
  .option('--locomo <file>', "LoCoMo's locomo10.json, for the recall suite")
  .option('--seeds <folder>', 'where large seeds are kept between runs', join(tmpdir(), 'prentice-bench-seeds'))
  .option('--runs <count>', 'runs of each measure', Number, 9)
  .option('--launches <count>', 'of the window, in which to count freezes', Number, 20)
  .option('--minutes <count>', 'of scripted use, before the memory of the window is read', Number, 0.5)
  .option('--shrink <factor>', 'divides the sizes in the recall, window and scale suites, for a quick look', Number, 1)
  .option('--write', 'put the figures that have a target, and the chart, in docs/performance.md')
  .parse()
const options = command.opts<Omit<BenchOptions, 'scratch'> & { write?: boolean }>()
const names = (command.args.length > 0 ? command.args : Object.keys(SUITES)).flatMap((name) =>
  name === 'scale' ? Object.keys(SCALE_SUITES) : name,
)

function describeRun(name: string): string {
  const versionOf = (peer: string): string =>
    JSON.parse(readFileSync(join(options.peers, 'node_modules', peer, 'package.json'), 'utf8')).version
  const peers = (PEERS_OF[name] ?? []).map((peer) => `${peer} ${versionOf(PEER_PACKAGES[peer])}`)
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Linux`
  return `Measured on ${[machine, `Node ${process.versions.node}`, ...peers].join(', ')}.`
}

async function runSuite(name: string, suite: Suite): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'prentice-bench-'))
  const figures: Figure[] = []
  try {
    for await (const figure of suite({ ...options, scratch })) {
      console.error(lineOf(figure))
      figures.push(figure)
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
  if (figures.length === 0) return
  const reportOf = (rows: Figure[]): string => `${tableOf(rows)}\n\n${describeRun(name)}`
  console.log(`\n## ${name}\n\n${reportOf(figures)}\n`)
  if (!options.write) return
  const report = reportOf(figures.filter(({ target }) => target))
  const block = new RegExp(`(?<=<!-- ${name} -->\\n)[^]*?(?=<!-- /${name} -->)`)
  writeFileSync(
    DOC,
    readFileSync(DOC, 'utf8').replace(block, () => `${report}\n`),
  )
  if (name === 'peers') writeFileSync(join(projectRoot, 'docs/images/performance.svg'), chartOf(figures))
}

await runScript(async () => {
  if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, and so needs Linux.')
  const suites = names.map((name): [string, Suite] => {
    if (!SUITES[name]) throw new Error(`There is no suite named ${name}.`)
    return [name, SUITES[name]]
  })
  if (names.some((name) => PEERS_OF[name]) && !isOffline()) {
    await installPeers(options.peers)
    return rerunOffline()
  }
  await using cleanUp = new AsyncDisposableStack()
  if (names.some((name) => name === 'window' || SCALE_SUITES[name])) {
    process.env.ELECTRON_EXEC_PATH = (await findElectron()).executable
    cleanUp.defer(await ensureDisplay())
  }
  const failed: string[] = []
  for (const [name, suite] of suites) {
    // A long run goes on past one suite's failure.
    const time = await milliseconds(() =>
      runSuite(name, suite).catch((error) => {
        console.error(error)
        failed.push(name)
      }),
    )
    console.error(`The ${name} suite took ${Math.round(time / 1000)} s.`)
  }
  if (failed.length > 0) throw new Error(`These suites failed: ${failed.join(', ')}.`)
})
