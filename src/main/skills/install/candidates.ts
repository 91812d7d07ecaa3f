import { posix } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import { MAX_SKILL_BYTES } from '../format/facts.ts'
import { parseSkill } from '../format/parse.ts'
import { isSkillFile, SOURCE_FILE } from '../../sources/names.ts'
import { folderNameOf } from './scaffold.ts'
import type { Source } from '../../sources/source.ts'
import type { SourceFile } from '../../sources/source-files.ts'
import { textOf } from '../../sources/warnings.ts'

/** A skill found in a source. */
export interface Candidate {
  /** Its folder inside the source. */
  path: string
  /** Its name, made safe for use as a folder name. */
  name: string
  description: string
  /** Relative to its folder. A skill inside it is among them too. */
  files: SourceFile[]
}

export function skillFilesOf(source: Source): SourceFile[] {
  return source.files.filter(({ path, link }) => !link && isSkillFile(posix.basename(path)))
}

export function folderOf(skillFile: string): string {
  return skillFile.slice(0, -'/SKILL.md'.length)
}

/** Every folder with a `SKILL.md` that can be used. */
export async function findCandidates(source: Source): Promise<Candidate[]> {
  const found = new Map<string, Candidate>()
  const skillFiles = skillFilesOf(source)
  for (const file of skillFiles) {
    const path = folderOf(file.path)
    const lastName = (path || source.address).split(/[/\\]/).at(-1) ?? ''
    const folderName = folderNameOf(lastName.replace(/\.(git|zip|skill)(#.*)?$/i, '')) || 'skill'
    const text = file.bytes > MAX_SKILL_BYTES ? undefined : textOf(await file.read())
    const { usable, facts } = parseSkill(text ?? '', folderName)
    if (!usable) continue
    found.set(path, { path, name: folderNameOf(facts.name) || folderName, description: facts.description, files: [] })
  }
  if (found.size === 0) {
    throw skillFiles[0]
      ? fail('invalid', 'skillInstall.noUsableSkill', { source: source.address, file: skillFiles[0].path })
      : fail('not-found', 'skillInstall.noSkills', { source: source.address })
  }
  for (const file of source.files) {
    const names = file.path.split('/')
    if (names.at(-1) === SOURCE_FILE) continue
    for (let depth = 0; depth < names.length; depth++) {
      found.get(names.slice(0, depth).join('/'))?.files.push({ ...file, path: names.slice(depth).join('/') })
    }
  }
  return [...found.values()]
}
