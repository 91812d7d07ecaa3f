import type { CodeReview, SkillNeeds } from '../../../shared/contract/skill-management.ts'
import { fail, outcomeOf } from '../../../shared/errors.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import { decodeLossy } from '../../text/decode.ts'
import type { SkillsDeps } from '../deps.ts'
import type { SkillRef } from '../manage/lookup.ts'
import { viewOf, warningsIn } from '../../sources/warnings.ts'
import type { CodeSkill, CodeSkills } from './index.ts'
import { readUnchanged } from './snapshot.ts'
import { isBuiltIn } from './trust-store.ts'

/** Everything that trusting a skill would cover, and how it differs from what was last trusted. */
export async function reviewCode(code: CodeSkills, { name, folder }: CodeSkill): Promise<CodeReview> {
  const snapshot = await code.snapshot(folder)
  const { hash, needs, entry } = snapshot
  const trusted = code.trust.covers(snapshot)
  const before = trusted ? undefined : code.trust.latest(folder)
  const added = (kind: keyof SkillNeeds): string[] =>
    before ? needs[kind].filter((need) => !before.needs[kind].includes(need)) : []
  const review: CodeReview = {
    name,
    hash,
    state: isBuiltIn(folder) ? 'built-in' : trusted ? 'trusted' : before ? 'changed' : 'untrusted',
    needs,
    newNeeds: { hosts: added('hosts'), paths: added('paths'), secrets: added('secrets') },
    files: [],
    packageFiles: 0,
    warnings: [],
  }
  for (const [path, digest] of [...snapshot.files].sort(([a], [b]) => Number(b === entry) - Number(a === entry))) {
    const changed = before !== undefined && before.files.get(path) !== digest
    if (path.includes('node_modules/') && !changed) {
      review.packageFiles++
    } else if (digest.startsWith('link:')) {
      review.files.push({ path, bytes: 0, text: digest.replace('link:', '→ '), changed })
    } else {
      const bytes = await readUnchanged(snapshot, path)
      review.files.push({ ...viewOf(path, bytes), changed })
      review.warnings.push(...warningsIn(path, decodeLossy(bytes)))
    }
  }
  return review
}

/** Loads the code at once, so that its tools can be shown and a fault is heard of now rather than in a chat. */
export async function trustCode(deps: SkillsDeps, ref: SkillRef, reviewedHash: string): Promise<{ problem?: Phrase }> {
  const { code } = deps.skills
  const { name, path: folder } = await deps.skills.find(ref)
  const snapshot = await code.snapshot(folder)
  if (snapshot.hash !== reviewedHash) throw fail('conflict', 'skillCode.changedMeanwhile')
  code.trust.add(snapshot)
  const loaded = await outcomeOf(async () => code.tools({ name, folder }, await deps.agents.current(ref.agentId)))
  deps.events.emit('skills.trustChanged', { path: snapshot.folder })
  return loaded.ok ? {} : { problem: loaded.failure }
}
