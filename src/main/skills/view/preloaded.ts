import { keyOf } from './names.ts'
import { isOn } from './switches.ts'
import { perView, type View } from './view.ts'
import type { Viewpoint, Views } from './views.ts'

const switchedOn = perView(({ skills, switches }) => skills.filter((skill) => isOn(switches.preloaded, skill)))

/** The present names of the skills that are active from the start. Disabled and shadowed ones are left out. */
export async function preloadedNames(views: Views, from: Viewpoint, seen: View): Promise<string[]> {
  const { preloaded } = from.agent.config.skills
  const mayBeUnread = !seen.isComplete && switchedOn(seen).length < preloaded.length
  const view = mayBeUnread ? await views.get(from, 'verified') : seen
  const usable = switchedOn(view).filter(
    (skill) => skill.status !== 'disabled' && view.byName.get(keyOf(skill.name)) === skill,
  )
  return preloaded.flatMap((entry) => {
    const skill = usable.find(({ id, name }) => [id, name].map(keyOf).includes(keyOf(entry)))
    // A name that no skill holds is kept, so that the chat says that it is missing. An id may be another project's.
    const isMissingName = !entry.includes('/') && !view.byName.has(keyOf(entry))
    return skill?.name ?? (isMissingName ? entry : [])
  })
}
