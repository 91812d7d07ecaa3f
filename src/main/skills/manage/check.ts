import { statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import type { SkillSummary } from '../../../shared/contract/skills.ts'
import { fail } from '../../../shared/errors.ts'
import { isAtOrUnder } from '../../base/paths.ts'
import type { SkillsDeps } from '../deps.ts'
import { NO_DRIFT } from '../view/own-skills.ts'
import { resolveView } from '../view/view.ts'
import { listSkills, rowsOf } from './listing.ts'
import { type AgentAndFolder, findSummary, withView, skillIn } from './lookup.ts'
import { summariesOf } from './summaries.ts'

const NO_SWITCHES = { folders: [], disabled: [], pinned: [], preloaded: [], model_invocable: [] }

/** Checks every skill, one by its name, or those in a folder, whether or not the agent sees it. */
export async function checkSkills(
  deps: SkillsDeps,
  request: AgentAndFolder & { skill?: string },
): Promise<SkillSummary[]> {
  const { skill } = request
  if (skill === undefined) return listSkills(deps, request)
  const path = resolve(deps.cwd ?? '', request.cwd ?? '', skill)
  const stats = statSync(path, { throwIfNoEntry: false })
  await deps.skills.catchUp()
  const isName =
    skill === basename(skill) && (await withView(deps, request, 'verified', (view) => skillIn(view, skill)))
  if (isName || !stats) return [await findSummary(deps, { ...request, skill })]

  const folder = stats.isDirectory() ? path : dirname(path)
  const summaries = await withView(deps, request, 'verified', async (view, { library }) => {
    const seen = rowsOf(view).filter(({ entry }) => isAtOrUnder(entry.folder, folder))
    if (view.layers.some(({ root }) => isAtOrUnder(folder, root.folder))) return summariesOf(deps, view, seen)
    const root = library.root(folder)
    await root.verify()
    const layers = [{ folder, root, snapshot: root.snapshot, scope: 'extra' as const }]
    const alone = await resolveView({
      layers,
      config: NO_SWITCHES,
      drift: NO_DRIFT,
      servers: [],
      faults: [],
      hidden: [],
      agentId: view.agentId,
      agentDir: folder,
    })
    // Only a skill that the agent sees can be trusted, so the lack of trust is not a problem of these files.
    return (await summariesOf(deps, alone, rowsOf(alone))).map((summary) => ({
      ...summary,
      problems: summary.problems.filter(({ code }) => code !== 'untrusted'),
    }))
  })
  if (summaries.length === 0) throw fail('not-found', 'skillProblems.errors.noSkillsIn', { folder })
  return summaries
}
