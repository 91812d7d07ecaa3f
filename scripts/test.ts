import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { displayPackages } from './machine/display.ts'
import { findElectron } from './machine/electron.ts'
import { DESKTOP_PACKAGES, ensurePackages, TEST_PACKAGES } from './machine/system-packages.ts'
import { runScript, tool } from './run-script.ts'

interface Tally {
  passed: number
  failed: number
}

interface Step {
  name: string
  run(report: string): Promise<{ failed: boolean }>
  /** Reads the counts from the step's JSON report. A skipped test counts as failed. */
  count?(json: string): Tally
}

const attempt = tool({ reject: false })

const CHECKS: Step[] = [
  { name: 'Lint', run: () => attempt`npm run --silent lint` },
  { name: 'Type check', run: () => attempt`tsc` },
  { name: 'Build', run: () => attempt`npm run --silent build` },
]

const TESTS: Step[] = [
  {
    name: 'Unit tests',
    run: (report) => attempt`vitest run --reporter=default --reporter=json --outputFile.json=${report}`,
    count(json) {
      const { numPassedTests, numTotalTests } = JSON.parse(json)
      return { passed: numPassedTests, failed: numTotalTests - numPassedTests }
    },
  },
  {
    name: 'End-to-end tests',
    run: (report) => attempt({ env: { PLAYWRIGHT_JSON_OUTPUT_FILE: report } })`playwright test --reporter=list,json`,
    count(json) {
      const { expected, unexpected, flaky, skipped } = JSON.parse(json).stats
      return { passed: expected, failed: unexpected + flaky + skipped }
    },
  },
]

async function runStep({ name, run, count }: Step, report: string): Promise<Tally> {
  console.log(`\n== ${name}`)
  const { failed } = await run(report)
  try {
    const tally = count?.(readFileSync(report, 'utf8')) ?? { passed: 0, failed: 0 }
    return { ...tally, failed: Math.max(tally.failed, Number(failed)) }
  } catch {
    console.error(`${name} left no report.`)
    return { passed: 0, failed: 1 }
  }
}

async function runSteps(steps: Step[], reports: string): Promise<Tally[]> {
  const tallies: Tally[] = []
  for (const step of steps) tallies.push(await runStep(step, join(reports, `${step.name}.json`)))
  return tallies
}

await runScript(async () => {
  const reports = mkdtempSync(join(tmpdir(), 'prentice-reports-'))
  // A bare machine fetches what it lacks while the code is checked.
  const [checks, electron] = await Promise.all([
    runSteps(CHECKS, reports),
    findElectron(),
    ensurePackages([...TEST_PACKAGES, ...DESKTOP_PACKAGES, ...displayPackages()]),
  ])
  process.env.ELECTRON_OVERRIDE_DIST_PATH = electron.folder
  process.env.PRENTICE_TEST_BUILT = '1'
  const tallies = [...checks, ...(await runSteps(TESTS, reports))]
  rmSync(reports, { recursive: true })

  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0)
  console.log(`\n${sum('passed')} passed, ${sum('failed')} failed`)
  if (sum('failed') > 0) process.exitCode = 1
})
