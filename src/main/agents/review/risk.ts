import type { Risk } from '../../../shared/contract/agents.ts'
import { tryOr } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { isSkillFile, PLUGIN_MANIFEST } from '../../sources/names.ts'
import { type Compared, linesAddedIn } from '../../diff/file-diff.ts'
import { lineEdits } from '../../diff/lines.ts'
import type { Validator } from '../deps.ts'
import { isAsStrict, isCheckPath, parseCheck } from '../formats/check.ts'
import { parseConfig } from '../formats/config.ts'
import { plainLines } from '../formats/sections.ts'
import { type Entry, MODE } from '../../git/objects.ts'
import type { Snapshot } from '../../git/trees.ts'
import { CONFIG, PERSONA, PRINCIPLES, PROTECTIONS, routineNameOf, skillFolderOf } from '../paths.ts'

export type Area =
  'persona' | 'principles' | 'memory' | 'skills' | 'checks' | 'routines' | 'tools' | 'config' | 'protections' | 'other'

export interface Rating {
  risk: Risk
  reason: Phrase
}

/** Whatever is not known to be a document or data counts as code. */
const NOT_CODE =
  /\.(md|mdx|markdown|txt|rst|csv|tsv|json|jsonl|ya?ml|toml|xml|xsd|png|jpe?g|gif|webp|ico|pdf|ttf|otf|woff2?|docx|xlsx|pptx)$|\/(licen[cs]e|notice|readme|copying|\.gitignore|\.gitkeep)$/i

export function areaOf(path: string): Area {
  const files: Record<string, Area> = {
    [PERSONA]: 'persona',
    [PRINCIPLES]: 'principles',
    [CONFIG]: 'config',
    [PROTECTIONS]: 'protections',
  }
  if (Object.hasOwn(files, path)) return files[path] as Area
  if (skillFolderOf(path)) return 'skills'
  if (isCheckPath(path)) return 'checks'
  if (routineNameOf(path)) return 'routines'
  return (['memory', 'tools'] as const).find((folder) => path.startsWith(`${folder}/`)) ?? 'other'
}

const rate = (risk: Risk, ...reason: Parameters<typeof phrase>): Rating => ({ risk, reason: phrase(...reason) })

const isCode = (path: string, entry: Entry | undefined): boolean =>
  entry !== undefined && (entry.mode !== MODE.file || !NOT_CODE.test(path) || path.endsWith('/package.json'))

export async function rateChanges(changes: Compared[], result: Snapshot, validators: Validator[]): Promise<Rating[]> {
  const ratings: Rating[] = []
  for (const [folder, group] of Map.groupBy(changes, ({ delta }) => skillFolderOf(delta.path))) {
    if (folder) ratings.push(await rateSkill(folder, group, result))
    else for (const change of group) ratings.push(rateByFormat(change, validators) ?? rateFile(change))
  }
  return ratings
}

async function rateSkill(folder: string, changes: Compared[], result: Snapshot): Promise<Rating> {
  const name = folder.slice('skills/'.length)
  const files = await result.files(folder)
  const manifest = `${folder}/${PLUGIN_MANIFEST}`
  const isPlugin = files.has(manifest) || changes.some(({ delta }) => delta.path === manifest)
  const kind = isPlugin ? 'plugin' : 'skill'
  if (changes.every(({ delta }) => !delta.after)) {
    const removed = removedSkills(changes)
    if (isPlugin && files.size === 0) return rate('low', 'gate.reasons.pluginRemoved', { name })
    if (removed.length > 0)
      return rate('low', 'gate.reasons.skillRemoved', { name: isPlugin ? removed.join(', ') : name })
  }
  // Its instructions decide when its code runs and what that may reach, so they carry the same risk as the code.
  const hasCode = [...files].some(([path, entry]) => isCode(path, entry))
  const addsScript = changes.some(({ diff }) => diff.after?.startsWith('#!'))
  if (hasCode || addsScript) return rate('high', `gate.reasons.${kind}Code`, { name })
  const isNew = files.size === changes.length && changes.every(({ delta }) => !delta.before)
  return rate('medium', isNew ? `gate.reasons.${kind}Added` : `gate.reasons.${kind}`, { name })
}

export function removedSkills(changes: Compared[]): string[] {
  return changes.flatMap(({ delta }) => {
    const [file = '', name = ''] = delta.path.split('/').reverse()
    return !delta.after && skillFolderOf(delta.path) && isSkillFile(file) ? name : []
  })
}

function rateByFormat({ delta, diff }: Compared, validators: Validator[]): Rating | undefined {
  const text = delta.after && (diff.after ?? '')
  return tryOr(() => validators.find(({ matches }) => matches(delta.path))?.rate?.(text, delta.path), undefined)
}

function rateFile(change: Compared): Rating {
  const { path, before, after } = change.diff
  const otherPath = (): Rating => rate('high', 'gate.reasons.otherPath', { path })
  switch (areaOf(path)) {
    case 'memory':
      return change.diff.binary || isCode(path, change.delta.after) ? otherPath() : rate('low', 'gate.reasons.memory')
    case 'persona':
      return rate('medium', 'gate.reasons.persona')
    case 'principles':
      return onlyAddsRules(change)
        ? rate('medium', 'gate.reasons.principleAdded')
        : rate('high', 'gate.reasons.principleChanged')
    case 'checks': {
      const [old, fresh] = [before, after].map((text) => tryOr(() => parseCheck(text ?? '', path), undefined))
      return fresh && (!old || isAsStrict(old, fresh))
        ? rate('low', 'gate.reasons.checkAdded')
        : rate('high', 'gate.reasons.checkWeakened', { path })
    }
    case 'config': {
      const [old, fresh] = configsOf(change)
      const folder = fresh?.skills.folders.find((one) => !old?.skills.folders.includes(one))
      return folder === undefined
        ? rate('medium', 'gate.reasons.config')
        : rate('high', 'gate.reasons.skillFolder', { folder })
    }
    case 'tools':
      return rate('high', 'gate.reasons.tools', { path })
    case 'protections':
      return rate('high', 'gate.effects.protections')
    default:
      return otherPath()
  }
}

/** `agent.json` before and after, where it can be read. */
export function configsOf({ diff }: Compared): (ReturnType<typeof parseConfig> | undefined)[] {
  return [diff.before, diff.after].map((text) => tryOr(() => parseConfig(text?.replace(/^\uFEFF/, ''), ''), undefined))
}

/** Added lines can still take a principle away, by commenting it out or by putting it under another heading. */
function onlyAddsRules(change: Compared): boolean {
  const [before = [], after = []] = [change.diff.before, change.diff.after].map((text) =>
    plainLines(text ?? '').filter(Boolean),
  )
  if (change.diff.binary || linesAddedIn(change).some((line) => /<!--|```|~~|<[a-z]+[ >]/i.test(line))) return false
  return lineEdits(before, after).every(({ beforeStart, beforeCount, afterStart, afterCount }) => {
    const addsHeading = after.slice(afterStart, afterStart + afterCount).some((line) => /^\s*(#|[=-]+$)/.test(line))
    return beforeCount === 0 && (!addsHeading || (before[beforeStart] ?? '#').startsWith('#'))
  })
}
