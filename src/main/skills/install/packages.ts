import { posix } from 'node:path'
import type { SkillWarning } from '../../../shared/contract/skill-management.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { isRecord, parseJson } from '../../../shared/json.ts'
import { decodeLossy } from '../../text/decode.ts'
import { CODE_ENTRIES } from '../format/facts.ts'
import type { Content } from './merge.ts'

/** `node_modules` is never installed, so a code skill that imports a package would fail at its first use. */
export function packageWarnings(files: Map<string, Content>): SkillWarning[] {
  return [...files].flatMap(([file, { bytes }]): SkillWarning[] => {
    const hasBeside = (name: string): boolean => files.has(posix.join(posix.dirname(file), name))
    const isCodeSkill = (): boolean => hasBeside('SKILL.md') && CODE_ENTRIES.some(hasBeside)
    const manifest = posix.basename(file) === 'package.json' && isCodeSkill() && parseJson(decodeLossy(bytes) ?? '')
    const hasPackages = isRecord(manifest) && Object.keys(manifest.dependencies ?? {}).length > 0
    return hasPackages ? [{ kind: 'left-out', file, message: phrase('skillInstall.warnings.packages') }] : []
  })
}
