import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import type { CheckComparison, CheckFile, CheckOutcome, CheckResult } from '../../../shared/contract/evidence.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { Run } from '../run.ts'
import { errorOutcome, evaluate, mergeOutcomes } from './evaluate.ts'
import { checkNamed, readChecks } from './files.ts'

/** Checks that run at once: few enough to stay under a provider's rate limit. */
const CHECKS_AT_ONCE = 3

export async function runChecks(run: Run, agentId: string, names: string[] | undefined): Promise<CheckResult[]> {
  const version = await run.deps.agents.current(agentId)
  const all = await readChecks(version)
  return forEachCheck(run, names?.map((name) => checkNamed(all, name)) ?? all, async (file) => {
    const first = await once(run, version, file)
    const outcome = first.status === 'failed' ? mergeOutcomes(first, await once(run, version, file)) : first
    return { name: file.name, ...outcome }
  })
}

export async function compareChecks(run: Run, proposalId: string): Promise<CheckComparison[]> {
  const after = await run.deps.agents.withProposal(proposalId)
  const before = await run.deps.agents.current(after.id)
  // Every current check is run as it stands, so a proposal cannot hide what it breaks by changing the check too.
  const current = await readChecks(before)
  const added = (await readChecks(after)).filter((file) => !current.some((known) => isDeepStrictEqual(known, file)))
  return forEachCheck(run, [...current, ...added], async (file) => {
    const sides = { current: await once(run, before, file), proposed: await once(run, after, file) }
    if (['breaks', 'fixes'].includes(verdictOf(sides))) {
      sides.current = mergeOutcomes(sides.current, await once(run, before, file))
      sides.proposed = mergeOutcomes(sides.proposed, await once(run, after, file))
    }
    return { name: file.name, isProposed: added.includes(file), verdict: verdictOf(sides), ...sides }
  })
}

async function once(run: Run, version: AgentVersion, file: CheckFile): Promise<CheckOutcome> {
  return 'check' in file ? evaluate(run, version, file.check) : errorOutcome(file.problem)
}

function verdictOf({ current, proposed }: Pick<CheckComparison, 'current' | 'proposed'>): CheckComparison['verdict'] {
  const statuses = [current.status, proposed.status]
  if (statuses.includes('error')) return 'error'
  if (statuses.includes('unsteady')) return 'unsteady'
  if (current.status === 'passed') return proposed.status === 'passed' ? 'passes' : 'breaks'
  return proposed.status === 'passed' ? 'fixes' : 'fails'
}

function forEachCheck<Result>(
  run: Run,
  files: CheckFile[],
  work: (file: CheckFile) => Promise<Result>,
): Promise<Result[]> {
  let done = 0
  run.onProgress({ done, total: files.length })
  return pLimit(CHECKS_AT_ONCE).map(files, async (file) => {
    run.signal.throwIfAborted()
    const result = await work(file)
    run.onProgress({ done: ++done, total: files.length })
    return result
  })
}
