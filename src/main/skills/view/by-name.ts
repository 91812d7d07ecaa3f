import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isUpToDate } from '../library/entry.ts'
import type { Root } from '../library/root.ts'
import { APP_SKILLS } from '../prompt/tool-names.ts'
import type { Skill, View } from './view.ts'
import type { Viewpoint, Views } from './views.ts'

/** A view that is right about which skill holds a name, if any does. It checks every file only if it must. */
export async function viewForSelecting(views: Views, from: Viewpoint, key: string): Promise<View> {
  const view = await rereadIfEdited(views, from, await views.get(from, 'recent'), key)
  const skill = view.byName.get(key)
  if (skill && holdsNameForCertain(view, skill)) return view
  if (!skill) views.library.invalidate()
  return views.get(from, 'verified')
}

/** The same for a skill that is active already, which is loaded for every request and so must cost little. */
export async function viewForReloading(views: Views, from: Viewpoint, seen: View, key: string): Promise<View> {
  const view = seen.byName.get(key)?.root?.state === 'verified' ? seen : await rereadIfEdited(views, from, seen, key)
  return view.byName.has(key) || view.isComplete ? view : views.get(from, 'verified')
}

async function rereadIfEdited(views: Views, from: Viewpoint, view: View, key: string): Promise<View> {
  const skill = view.byName.get(key)
  if (!skill?.root || isUpToDate(skill.entry)) return view
  skill.root.markChanged(skill.entry.folder)
  return views.get(from, 'cached')
}

/** For an earlier root that is listed but not verified, it is enough that no folder in it has the name. */
function holdsNameForCertain({ layers }: View, skill: Skill): boolean {
  if (!skill.root || (skill.scope === 'builtin' && APP_SKILLS.has(skill.name))) return true
  const lacksName = ({ state, folder }: Root): boolean =>
    state === 'verified' || (state === 'listed' && !existsSync(join(folder, skill.name)))
  const roots = layers.map(({ root }) => root)
  const isListed = skill.root.state === 'listed' || skill.root.state === 'verified'
  return skill.status === 'ready' && isListed && roots.slice(0, roots.indexOf(skill.root)).every(lacksName)
}
