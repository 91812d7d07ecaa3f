import { randomUUID } from 'node:crypto'
import type { InstallOutcome, InstallPreview, SkillContent } from '../../../shared/contract/skill-management.ts'
import { fail } from '../../../shared/errors.ts'
import type { SkillsDeps } from '../deps.ts'
import { findCandidates, folderOf, skillFilesOf } from './candidates.ts'
import {
  contentOf,
  type InstallOptions,
  proposeInstall,
  refuseTooLarge,
  summaryOf,
  type Target,
  targetsIn,
  withoutRepeats,
} from './installer.ts'
import type { AgentAndFolder } from '../manage/lookup.ts'
import { isSkillFile } from '../../sources/names.ts'
import { openSource, type Source } from '../../sources/source.ts'
import { viewOf } from '../../sources/warnings.ts'

/** A preview may hold a whole repository in memory. */
const KEPT_MS = 30 * 60_000
const MOST_KEPT = 4

interface Preview {
  agentId: string
  source: Source
  targets: Target[]
}

export interface Previews {
  open(where: AgentAndFolder, source: string): Promise<InstallPreview>
  content(previewId: string, path: string): Promise<SkillContent>
  install(previewId: string, paths: string[], options: InstallOptions & { keepBoth?: boolean }): Promise<InstallOutcome>
}

/** Keeps a source open while its skills are looked through, so that what is installed is what was fetched. */
export function createPreviews(deps: SkillsDeps): Previews {
  const open = new Map<string, Preview>()

  function previewOf(previewId: string): Preview {
    const preview = open.get(previewId)
    if (!preview) throw fail('not-found', 'skillInstall.previewGone')
    return preview
  }

  return {
    async open({ agentId, cwd }, address) {
      const source = await openSource(deps, address, cwd)
      const agent = await deps.agents.current(agentId)
      const { candidates, listed } = await findCandidates(source)
      // Placed separately: a plugin and one of its skills often share a name, and only one of them is installed.
      const found = Object.groupBy(candidates, ({ plugin }) => (plugin ? 'plugins' : 'skills'))
      const plugins = await targetsIn(agent, source, found.plugins ?? [])
      const skills = await targetsIn(agent, source, found.skills ?? [])
      const targets = [...plugins, ...skills]
      const previewId = randomUUID()
      open.set(previewId, { agentId, source, targets })
      for (const old of [...open.keys()].slice(0, -MOST_KEPT)) open.delete(old)
      setTimeout(() => open.delete(previewId), KEPT_MS).unref()
      const usable = new Set(targets.map(({ path }) => path))
      const unusable = skillFilesOf(source).flatMap(({ path }) => (usable.has(folderOf(path)) ? [] : [path]))
      return {
        previewId,
        source: source.address,
        kind: source.kind,
        skills: skills.map(summaryOf),
        plugins: plugins.map(summaryOf),
        listed,
        unusable,
      }
    },
    async content(previewId, path) {
      const { source, targets } = previewOf(previewId)
      const target = targetAt(source, targets, path)
      refuseTooLarge([target])
      const { files, warnings } = await contentOf(target)
      const views = [...files].map(([file, { bytes }]) => viewOf(file, bytes))
      return { files: views.sort((a, b) => rankOf(a.path) - rankOf(b.path)), warnings }
    },
    async install(previewId, paths, { keepBoth, ...options }) {
      const { agentId, source, targets: found } = previewOf(previewId)
      // The agent may have gained a skill of the same name since the preview was made.
      const agent = await deps.agents.current(agentId)
      const chosen = withoutRepeats(paths.map((path) => targetAt(source, found, path)))
      const targets = await targetsIn(agent, source, chosen, keepBoth)
      return proposeInstall(deps, { agent, source, targets }, options)
    },
  }
}

function rankOf(path: string): number {
  return isSkillFile(path) ? 0 : path === 'README.md' ? 1 : 2
}

function targetAt(source: Source, targets: Target[], path: string): Target {
  const target = targets.find((candidate) => candidate.path === path)
  if (!target) throw fail('not-found', 'skillInstall.notInSource', { source: source.address, name: path || 'SKILL.md' })
  return target
}
