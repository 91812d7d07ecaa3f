import type { Version } from '../../shared/contract/agents.ts'
import type { Bisection, CheckOutcome } from '../../shared/contract/evidence.ts'
import { PrenticeError } from '../../shared/errors.ts'
import { addUsage, NO_USAGE } from '../chat/usage.ts'
import type { Usage } from '../models/service.ts'
import { evaluate, type TestCase, mergeOutcomes } from './checks/evaluate.ts'
import type { Run } from './run.ts'
import { findBreak } from './find-break.ts'
import { revertsOf } from './reverts.ts'

const CONFIRMING_RUNS = 2

interface Search {
  agentId: string
  /** Newest first, starting with the one that is thought to fail. */
  versions: Version[]
  testCase: TestCase
  likelyGood?: string
}

export async function bisect(
  run: Run,
  { agentId, versions: newestFirst, testCase, likelyGood }: Search,
): Promise<Bisection> {
  const versions = newestFirst.toReversed()
  const last = versions.length - 1
  const tried = new Map<number, CheckOutcome>()
  const expectedRuns = 1 + Math.ceil(Math.log2(versions.length)) + CONFIRMING_RUNS
  let usage: Usage = NO_USAGE
  let done = 0

  /** Runs the test case on a version, and merges the outcome with that of any earlier run on it. */
  async function runAt(index: number): Promise<CheckOutcome> {
    const version = versions[index] as Version
    run.onProgress({ done, total: Math.max(expectedRuns, ++done), version })
    const outcome = await evaluate(run, await run.deps.agents.at(agentId, version.commit), testCase)
    usage = addUsage(usage, outcome.usage)
    // Counting an error as a failure would blame the wrong change.
    if (outcome.error) throw new PrenticeError({ kind: 'failed', ...outcome.error })
    const earlier = tried.get(index)
    const known = earlier ? mergeOutcomes(earlier, outcome) : outcome
    tried.set(index, known)
    return known
  }
  const passes = async (index: number): Promise<boolean> =>
    (tried.get(index) ?? (await runAt(index))).status === 'passed'

  const latest = await runAt(last)
  if (latest.status === 'passed') return { outcome: 'passes', commit: null, after: latest, steps: 1, usage }
  const repo = run.deps.agents.gate.repository(agentId)
  const commits = versions.map(({ commit }) => commit)
  const firstBad = await findBreak(versions.length, passes, {
    likelyGood: commits.indexOf(likelyGood ?? ''),
    revertsOf: (index) => repo.readMany((scratch) => revertsOf(scratch, commits, index)),
  })
  if (firstBad === undefined) return { outcome: 'never-passed', commit: null, after: latest, steps: tried.size, usage }

  const [before, after] = [await runAt(firstBad - 1), await runAt(firstBad)]
  const version = versions[firstBad] as Version
  const steady = before.status === 'passed' && after.status === 'failed'
  return { outcome: 'found', commit: version.commit, version, steady, before, after, steps: tried.size, usage }
}
