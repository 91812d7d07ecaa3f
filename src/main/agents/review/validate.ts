import { posix } from 'node:path'
import { parseAllDocuments } from 'yaml'
import { type Failure, fail, failureOf } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { isSkillFile } from '../../sources/names.ts'
import { decodeText } from '../../text/decode.ts'
import type { Compared } from '../../diff/file-diff.ts'
import { hasConflictMarkers } from '../../diff/merge.ts'
import type { Validator } from '../deps.ts'
import { parseCheck } from '../formats/check.ts'
import { parseConfig } from '../formats/config.ts'
import { parseFile } from '../formats/parse.ts'
import { parseRules } from '../formats/rules.ts'
import { sectionsNamed } from '../formats/sections.ts'
import { isRegular, sameEntry, type Snapshot } from '../../git/trees.ts'
import { MAX_SETTINGS_BYTES } from '../limits.ts'
import { assertInsideAgent, CONFIG, PERSONA, PRINCIPLES } from '../paths.ts'
import { areaOf } from './risk.ts'

/** Each section that a file must keep, by the names that it may have. */
const REQUIRED_SECTIONS: Record<string, string[][]> = {
  [PERSONA]: [['L0']],
  [PRINCIPLES]: [
    ['Must do', '必须做'],
    ['Never', '绝不做', 'L0'],
  ],
}

export async function problemsIn(
  changes: Compared[],
  base: Snapshot,
  result: Snapshot,
  validators: Validator[],
): Promise<Failure[]> {
  const pace = createPacer()
  const problems: Failure[] = []
  const touched = new Set(changes.map(({ delta }) => delta.path))
  for (const change of changes) {
    await pace()
    const { path, before, after } = change.delta
    try {
      assertInsideAgent(path)
      // Where a file and a folder claim one name, the tree can hold only one of them.
      const displaced = after && !before && (await displacedBy(path, base)).find((other) => !touched.has(other))
      if (displaced || !sameEntry(await result.file(path), after))
        throw fail('conflict', 'gate.errors.fileAndFolder', { path })
      validate(change, validators)
    } catch (error) {
      problems.push(failureOf(error))
    }
  }
  return problems
}

async function displacedBy(path: string, base: Snapshot): Promise<string[]> {
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (await base.file(folder)) return [folder]
  }
  return [...(await base.files(path)).keys()]
}

function validate({ delta, diff, afterBytes }: Compared, validators: Validator[]): void {
  const { path } = delta
  if (!afterBytes) {
    if ([CONFIG, PERSONA, PRINCIPLES].includes(path)) throw fail('invalid', 'gate.errors.required', { file: path })
    return
  }
  if (path.includes('\\')) throw fail('invalid', 'gate.errors.badName', { name: path })
  if (!isRegular(delta.after)) throw fail('forbidden', 'gate.errors.link', { path })
  if (hasConflictMarkers(diff.after ?? '') && !hasConflictMarkers(diff.before ?? '')) {
    throw fail('invalid', 'gate.errors.conflictMarkers', { path })
  }
  const area = areaOf(path)
  const isData = /\.(json|ya?ml)$/i.test(path)
  // A skill's other files are not validated: templates are often not valid JSON or YAML.
  if (area === 'skills' ? !isSkillFile(posix.basename(path)) : area === 'other' && !isData) return
  if (afterBytes.length > MAX_SETTINGS_BYTES) {
    throw fail('invalid', 'gate.errors.fileTooLarge', { path, megabytes: MAX_SETTINGS_BYTES / 2 ** 20 })
  }
  const text = decodeText(afterBytes, path)

  const validator = validators.find(({ matches }) => matches(path))
  if (validator) validator.validate(text, path)
  else if (area === 'config') parseConfig(text, '')
  else if (area === 'protections') parseRules(text)
  else if (area === 'checks') parseCheck(text, path)
  else if (isData) parseFile(path, () => (/\.json$/i.test(path) ? JSON.parse(text) : validateYaml(text)))
  else if (area === 'persona' || area === 'principles') validateSections(path, diff.before ?? '', text)
}

function validateSections(file: string, before: string, after: string): void {
  for (const names of REQUIRED_SECTIONS[file] ?? []) {
    const nameIn = (text: string): string | undefined => names.find((name) => sectionsNamed(text, name).length > 0)
    const section = nameIn(before)
    if (section && !nameIn(after)) throw fail('invalid', 'gate.errors.missingSection', { file, section })
  }
}

function validateYaml(text: string): void {
  for (const { errors } of parseAllDocuments(text, { logLevel: 'error' })) if (errors[0]) throw errors[0]
}
