import type { SkillExplanation } from '../../../shared/contract/skills.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import type { SkillsDeps } from '../deps.ts'
import { listingOf } from '../prompt/catalog.ts'
import { HINTED, searchOffered } from '../prompt/finding.ts'
import { uncut } from '../prompt/layout.ts'
import { notFound, refusalOf } from '../prompt/refusals.ts'
import { withView, type SkillRef, skillIn } from './lookup.ts'
import { summariesOf, summaryOf } from './summaries.ts'

const RANKED = 1000

/** Why the model did not use a skill for a request, supposing a window large enough for the whole budget. */
export function explain(deps: SkillsDeps, ref: SkillRef & { request: string }): Promise<SkillExplanation> {
  return withView(deps, ref, 'verified', async (view, views) => {
    const skill = skillIn(view, ref.skill)
    if (!skill) throw notFound(view, ref.skill, [])
    const ranking = searchOffered(views, view, ref.request, RANKED)
    const rank = ranking.indexOf(skill) + 1 || undefined
    const shown = listingOf(deps, view, Infinity, []).shown.get(skill)
    const listed = shown === undefined ? 'no' : shown === '' ? 'name' : shown === uncut(skill) ? 'full' : 'short'
    const facts = { rank, listed, best: await summariesOf(deps, view, ranking.slice(0, HINTED)) } as const

    const refusal = refusalOf(view, skill, 'model')
    if (refusal)
      return { ...facts, verdict: skill.status === 'ready' ? 'user-only' : skill.status, reason: refusal.failure }
    const untrusted = (await summaryOf(deps, view, skill)).problems.find(({ code }) => code === 'untrusted')
    if (untrusted) return { ...facts, verdict: 'untrusted', reason: untrusted }
    return { ...facts, verdict: 'offered', reason: reasonOf(listed === 'full', rank) }
  })
}

function reasonOf(isDescribed: boolean, rank: number | undefined): Phrase {
  if (isDescribed) return phrase('skillProblems.why.described')
  if (rank === undefined) return phrase('skillProblems.why.unmatched')
  return phrase(`skillProblems.why.${rank <= HINTED ? 'hinted' : 'ranked'}`, { rank })
}
