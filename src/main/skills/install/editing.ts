import { readFile, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { writeFile } from 'atomically'
import type { Proposal } from '../../../shared/contract/agents.ts'
import type { SkillFileView } from '../../../shared/contract/skill-management.ts'
import type { SkillSummary } from '../../../shared/contract/skills.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { isInside } from '../../base/paths.ts'
import type { SkillsDeps } from '../deps.ts'
import type { SkillRef } from '../manage/lookup.ts'
import { ownFolder } from './locate.ts'
import { decodeLossy, textOf } from '../../text/decode.ts'
import { encodeLike } from '../../text/encode.ts'
import { MAX_SHOWN_BYTES, viewOf } from '../../sources/warnings.ts'
import { proposeAsOwner } from './propose.ts'

type FileRef = SkillRef & { file: string }

/** The real path of a skill's file. A link that leaves the folder counts as missing. */
async function fileOf(skill: SkillSummary, file: string): Promise<string> {
  const folder = skill.isCommand && file === basename(skill.path) ? dirname(skill.path) : skill.path
  const path = await realpath(join(folder, file)).catch(() => undefined)
  const inside = path && isInside(path, await realpath(skill.path)) && (await stat(path)).isFile()
  if (!inside) throw fail('not-found', 'skillInstall.noSuchFile', { name: skill.name, file })
  return path
}

export async function readSkillFile(deps: SkillsDeps, ref: FileRef): Promise<SkillFileView> {
  const path = await fileOf(await deps.skills.find(ref), ref.file)
  const { size } = await stat(path)
  return size > MAX_SHOWN_BYTES ? { path: ref.file, bytes: size } : viewOf(ref.file, await readFile(path))
}

export async function saveSkillFile(
  deps: SkillsDeps,
  edit: FileRef & { base: string; text: string },
): Promise<{ proposal?: Proposal }> {
  const skill = await deps.skills.find(edit)
  if (skill.scope === 'builtin') throw fail('forbidden', 'skillInstall.builtIn', { name: skill.name })
  const path = await fileOf(skill, edit.file)
  const bytes = await readFile(path)
  if (decodeLossy(bytes) !== edit.base) throw fail('conflict', 'skillInstall.changedOnDisk', { file: edit.file })
  const bom = textOf(bytes)?.startsWith('\uFEFF') ? '\uFEFF' : ''
  const text = bom + (edit.base.includes('\r\n') ? edit.text.replace(/\r?\n/g, '\r\n') : edit.text)
  const content = encodeLike(bytes, text, edit.file)

  const folder = ownFolder(await deps.agents.current(edit.agentId), skill)
  if (!folder) {
    await writeFile(path, content)
    await deps.skills.catchUp()
    return {}
  }
  const intent = phrase('skillInstall.intent.edit', { name: skill.name })
  const changes = [{ path: skill.isCommand ? folder : `${folder}/${edit.file}`, content }]
  return { proposal: await proposeAsOwner(deps, edit.agentId, intent, changes) }
}
