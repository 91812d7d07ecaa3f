import { createHash } from 'node:crypto'
import type { Risk } from '../../../shared/contract/agents.ts'
import { type Failure, fail } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { type Compared, compareFiles, linesAddedIn, summaryOf, unifiedDiff } from '../../diff/file-diff.ts'
import { defaultRules } from '../formats/default-rules.ts'
import { rulesOf } from '../formats/rules.ts'
import type { Gate, AgentHead } from '../gate.ts'
import type { Objects } from '../../git/objects.ts'
import { resultOf } from '../../git/trees.ts'
import type { Draft, Review } from '../proposals/record.ts'
import { placeOf, protectionsHit } from './protections.ts'
import { type Area, areaOf, type Rating, rateChanges } from './risk.ts'
import { problemsIn } from './validate.ts'
import { dependencies, duplicates, suspectLines } from './warnings.ts'

const RISKS: Risk[] = ['high', 'medium', 'low']
const MEMBERS_AREAS: Area[] = ['persona', 'principles', 'memory', 'skills']
const MAX_REASONS = 30

/** Computes a change's risk, warnings and problems from its diff. No model has a say in them. */
export async function analyse(gate: Gate, agent: AgentHead, draft: Draft, objects: Objects): Promise<Review> {
  const changes = await compareFiles(objects, draft.deltas)
  const result = await resultOf(agent.files, draft.deltas, objects)
  const areas = [...new Set(draft.deltas.map(({ path }) => areaOf(path)))]
  const { rules, broken } = await rulesOf(agent.files, gate.deps.language())
  const protections = protectionsHit(rules, changes)
  // A rollback brings back what was once approved, exactly as it was.
  const isNew = draft.kind !== 'rollback'
  // An imported agent's older versions were never reviewed, so even a rollback is searched.
  const suspects = await suspectLines(changes)

  const validators = await gate.deps.validators()

  const high = (reason: Phrase): Rating => ({ risk: 'high', reason })
  const ratings = [
    ...protections.map((hit) => high(phrase('gate.reasons.protected', { place: placeOf(hit), reason: hit.reason }))),
    ...(await rateChanges(changes, result, validators)),
    ...suspects.hidden
      .filter((path) => areaOf(path) !== 'skills')
      .map((path) => high(phrase('gate.reasons.hidden', { path }))),
  ].sort((a, b) => RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk))
  const risk = ratings[0]?.risk ?? 'low'
  const reasons = [
    ...new Map(ratings.filter((rating) => rating.risk === risk).map(({ reason }) => [reason.text, reason])).values(),
  ]

  const blocked = draft.author === 'owner' ? [] : protections.filter(({ protection }) => protection === 'block')
  const problems: Failure[] = [
    ...blocked.map(
      (hit) =>
        fail('forbidden', 'gate.errors.blocked', { path: hit.path, place: placeOf(hit), reason: hit.reason }).failure,
    ),
    ...(isNew ? [...secretsIn(gate, changes), ...(await problemsIn(changes, agent.files, result, validators))] : []),
    ...draft.deltas.flatMap(({ path, conflict }) =>
      conflict ? fail('conflict', 'gate.errors.conflict', { path }).failure : [],
    ),
  ]
  const warnings = [
    ...(broken ? [broken] : []),
    ...(await dependencies(changes, result, agent.repo.dir)),
    ...(isNew ? await duplicates(changes, result) : []),
    ...suspects.warnings,
  ]
  // The identity and the red lines are the owner's even where the rules file leaves them out.
  const needsOwner =
    draft.kind !== 'change' ||
    protections.length > 0 ||
    areas.some((area) => !MEMBERS_AREAS.includes(area)) ||
    protectionsHit(defaultRules('en'), changes).length > 0

  const hash = createHash('sha256').update(JSON.stringify([risk, protections, problems.length > 0]))
  for (const change of changes) hash.update(unifiedDiff(change, { positions: false }))
  return {
    risk,
    hash: hash.digest('hex'),
    changes: changes.map(summaryOf),
    problems: problems.slice(0, MAX_REASONS),
    analysis: {
      reasons: reasons.slice(0, MAX_REASONS),
      effects: areas.map((area) => phrase(`gate.effects.${area}`)),
      warnings,
      protections,
      needsOwner,
    },
  }
}

export function secretsIn(gate: Gate, changes: Compared[]): Failure[] {
  return changes.flatMap((change) => {
    const added = change.diff.binary ? (change.afterBytes?.toString('latin1') ?? '') : linesAddedIn(change).join('')
    const { path } = change.delta
    const text = `${path}\n${added}`
    const { redact } = gate.deps.secrets
    return redact(text) === text ? [] : fail('forbidden', 'gate.errors.holdsSecret', { path: redact(path) }).failure
  })
}
