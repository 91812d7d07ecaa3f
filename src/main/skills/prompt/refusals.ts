import { agentOption } from '../../../shared/contract/names.ts'
import { fail, type PrenticeError } from '../../../shared/errors.ts'
import { fileOf } from '../library/entry.ts'
import { isModelInvocable, type Skill, type View } from '../view/view.ts'
import type { LoadOptions } from '../service.ts'

/** Why a skill cannot be started, if it cannot. */
export function refusalOf(view: View, skill: Skill, by: LoadOptions['by']): PrenticeError | undefined {
  const { name, entry, status, shadowedBy = '' } = skill
  const values = { name, file: fileOf(entry), folder: shadowedBy, forAgent: agentOption(view.agentId) }
  if (status === 'disabled' && entry.facts.disabled)
    return fail('forbidden', 'skillProblems.errors.disabledInFile', values)
  if (status !== 'ready') return fail('forbidden', `skillProblems.errors.${status}`, values)
  if (by === 'model' && !isModelInvocable(view, skill))
    return fail('forbidden', 'skillProblems.errors.userOnly', values)
  if (by === 'user' && entry.facts.modelOnly) return fail('forbidden', 'skillProblems.errors.modelOnly', values)
  return undefined
}

export function notFound(view: View, name: string, near: Skill[], by: LoadOptions['by'] = 'user'): PrenticeError {
  const values = {
    name: name.slice(0, 200),
    near: near.map((skill) => skill.name).join(', '),
    forAgent: agentOption(view.agentId),
  }
  const key = by === 'model' ? 'notSelectable' : 'notFound'
  return fail('not-found', `skillProblems.errors.${key}${near.length > 0 ? 'Near' : ''}`, values)
}
