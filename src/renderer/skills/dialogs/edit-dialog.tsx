import { fail } from '../../../shared/errors.ts'
import { api } from '../../lib/api.ts'
import { translator } from '../../lib/language.ts'
import { editText } from '../../ui/editor-dialog.tsx'
import { review } from '../review.ts'
import type { SkillRef } from '../viewpoint.ts'

export async function openEditor(skill: SkillRef, file: string): Promise<void> {
  const { text } = await api.skills.readFile({ ...skill, file })
  if (text === undefined) throw fail('invalid', 'skillCode.notText')
  const base = text
  async function save(edited: string): Promise<boolean> {
    const { proposal } = await api.skills.saveFile({ ...skill, file, base, text: edited })
    return !proposal || review(proposal)
  }
  const title = translator.t('skills.edit.title', { file })
  await editText({ title, label: file, path: file, initial: base, save })
}
