import { Command, Option } from 'commander'
import { runScript } from '../../scripts/run-script.ts'
import type * as Library from '../../src/main/app.ts'
import { EFFORTS } from '../../src/shared/contract/names.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { DEFAULT_PEERS, installPeers, isOffline, rerunOffline } from '../peers/install.ts'
import { HELD_OUT_JOBS } from './jobs/held-out.ts'
import { TUNING_JOBS } from './jobs/tuning.ts'
import { startLlamaServer } from './llama-server.ts'
import { pi } from './pi.ts'
import { prentice } from './prentice.ts'
import { type Conditions, type Result, runJob } from './run-job.ts'

const HALVES = { tuning: TUNING_JOBS, 'held-out': HELD_OUT_JOBS }

interface Options extends Omit<Conditions, 'env'> {
  half?: keyof typeof HALVES
  llamaServer?: string
  pi?: boolean
  peers: string
  atOnce: number
  transcripts?: string
}

const command = new Command('npm run eval --')
  .description('Runs whole jobs on the model that the environment names, and grades each by its outcome.')
  .argument('[jobs...]', 'only the jobs whose names start with one of these')
  .addOption(new Option('--half <name>', 'only this half of the jobs').choices(Object.keys(HALVES)))
  .option('--skills <count>', 'gives every job a library of this size', Number, 0)
  .option('--corpus <folder>', 'real skills to fill libraries with, in place of generated ones')
  .option('--llama-server <program>', 'serves the file of PRENTICE_MODEL=local:<path> with this program')
  .option('--pi', 'runs pi in place of Prentice, on the jobs that it can do (needs --llama-server)')
  .option('--peers <folder>', 'where pi is, or will be, installed', DEFAULT_PEERS)
  .option('--minutes <count>', 'the most that one job may take', Number, 10)
  .option('--max-output-tokens <count>', 'the most that one reply may take', Number, 4096)
  .addOption(new Option('--effort <level>', "Prentice's reasoning effort").choices(EFFORTS))
  .option('--at-once <count>', 'jobs that run at the same time', Number, 1)
  .option('--transcripts <folder>', 'keeps what was said in each job')
  .parse()
const options = command.opts<Options>()
const isChosen = ({ name }: { name: string }): boolean =>
  command.args.length === 0 || command.args.some((start) => name.startsWith(start))

function rowOf(name: string, results: Result[]): string {
  const sum = (figure: 'requests' | 'afresh' | 'seconds'): string =>
    Math.round(results.reduce((total, result) => total + result[figure], 0)).toLocaleString('en')
  const passes = `${results.filter(({ passed }) => passed).length} of ${results.length}`
  return `| ${[name, passes, sum('requests'), sum('afresh'), sum('seconds')].join(' | ')} |`
}

await runScript(async () => {
  const model = process.env.PRENTICE_MODEL
  if (!model) throw new Error('Name the model with PRENTICE_MODEL, as in docs/providers.md.')
  if (options.pi && !options.llamaServer) throw new Error('--pi needs --llama-server.')
  if (options.pi && !isOffline()) {
    await installPeers(options.peers)
    return rerunOffline()
  }
  await using server = options.llamaServer
    ? await startLlamaServer(options.llamaServer, model.replace(/^local:/, ''), options.maxOutputTokens)
    : undefined
  const { createApp } = (await import(import.meta.resolve('prentice'))) as typeof Library
  const agent = options.pi && server ? pi(options.peers, server.contextWindow) : prentice(createApp)
  const conditions = { ...options, env: { ...process.env, ...server?.env } }

  const halves = Object.entries(HALVES).filter(([half]) => (options.half ?? half) === half)
  const waiting = halves.flatMap(([, jobs]) => jobs).filter((job) => isChosen(job) && agent.canDo(job))
  const results: Result[] = []
  console.log(`| ${agent.name} | Passes | Requests | Tokens read afresh | Seconds |\n|---|---|---|---|---|`)
  async function work(): Promise<void> {
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      const result = await runJob(agent, job, conditions)
      results.push(result)
      console.log(rowOf(job.name, [result]))
      if (result.trouble) console.error(`  ${result.trouble}`)
      if (options.transcripts)
        writeFiles(options.transcripts, { [`${job.name}.json`]: JSON.stringify(result, null, 2) })
    }
  }
  await Promise.all(Array.from({ length: options.atOnce }, work))
  for (const [half, jobs] of halves) {
    const ofHalf = results.filter(({ job }) => jobs.some(({ name }) => name === job))
    if (ofHalf.length > 0) console.log(rowOf(`**${half}**`, ofHalf))
  }
})
