import { posix } from 'node:path'
import type { ListedPlugin } from '../../../shared/contract/plugins.ts'
import { fail } from '../../../shared/errors.ts'
import { decodeLossy } from '../../text/decode.ts'
import { MAX_SKILL_BYTES } from '../format/facts.ts'
import { parseSkill } from '../format/parse.ts'
import { isSkillFile, SOURCE_FILE } from '../../sources/names.ts'
import { findPlugins, type PluginInSource } from '../plugins/find.ts'
import { folderNameOf } from './scaffold.ts'
import type { Source } from '../../sources/source.ts'
import type { SourceFile } from '../../sources/source-files.ts'

/** A skill or a plugin found in a source. */
export interface Candidate {
  /** Its folder inside the source or, for a plugin, `plugin:<name>`; `command:<name>` or `subagent:<name>` if it is made of a folder of those. */
  path: string
  /** Its name, made safe for use as a folder name. */
  name: string
  description: string
  /** Relative to its folder. A skill inside it is among them too. */
  files: SourceFile[]
  plugin?: PluginInSource
  /** The `path` of the plugin that this skill comes with. */
  partOf?: string
}

export function skillFilesOf(source: Pick<Source, 'files'>): SourceFile[] {
  return source.files.filter(({ path, link }) => !link && isSkillFile(posix.basename(path)))
}

export function folderOf(skillFile: string): string {
  return skillFile.slice(0, -'/SKILL.md'.length)
}

/** A source's plugins, and then its skills. A plugin's skills can be installed alone too. */
export async function findCandidates(source: Source): Promise<{ candidates: Candidate[]; listed: ListedPlugin[] }> {
  const [{ plugins, listed }, skills] = [await findPlugins(source), await findSkills(source)]
  if (plugins.length + listed.length + skills.length === 0) {
    const [file] = skillFilesOf(source)
    throw file
      ? fail('invalid', 'skillInstall.noUsableSkill', { source: source.address, file: file.path })
      : fail('not-found', 'skillInstall.noSkills', { source: source.address })
  }
  const owners = new Map<string, string>()
  const whole = plugins.map((plugin): Candidate => {
    const { name, description, files, folder } = plugin
    const path = `plugin:${name}`
    for (const file of skillFilesOf({ files })) owners.set(folderOf(posix.join(folder, file.path)), path)
    return { path, name, description, files, plugin }
  })
  return { candidates: [...whole, ...skills.map((skill) => ({ ...skill, partOf: owners.get(skill.path) }))], listed }
}

/** Every folder with a `SKILL.md` that can be used. */
export async function findSkills(source: Source): Promise<Candidate[]> {
  const found = new Map<string, Candidate>()
  for (const file of skillFilesOf(source)) {
    const path = folderOf(file.path)
    const lastName = (path || source.address).split(/[/\\]/).at(-1) ?? ''
    const folderName = folderNameOf(lastName.replace(/\.(git|zip|skill)(#.*)?$/i, '')) || 'skill'
    const text = file.bytes > MAX_SKILL_BYTES ? undefined : decodeLossy(await file.read())
    const { usable, facts } = parseSkill(text ?? '', folderName)
    if (!usable) continue
    found.set(path, { path, name: folderNameOf(facts.name) || folderName, description: facts.description, files: [] })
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
