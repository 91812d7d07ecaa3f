import type { TFunction } from 'i18next'
import type { ProposedRoutine, RoutineRun } from './contract/routines.ts'

const formats = new Map<string, Intl.DateTimeFormat>()

/** As `Mon, 4 Jan 2027, 08:00`, by the clocks of that zone or else of this computer. */
export function zonedTimeText(time: number, timeZone: string | undefined, language: string): string {
  const key = `${language} ${timeZone}`
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat(language === 'zh' ? 'zh-CN' : 'en-GB', {
      timeZone,
      weekday: 'short',
      year: 'numeric',
      month: 'short',
      day: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
    })
  formats.set(key, format)
  return format.format(time)
}

export interface Fact {
  label: string
  lines: string[]
}

/** What the owner should know of a routine before letting it run. */
export function factsOf(
  t: TFunction,
  language: string,
  { plan, next }: Pick<ProposedRoutine, 'plan' | 'next'>,
): Fact[] {
  const { prompt, schedule, timezone, when, folder, allow, maxSteps, maxTokens } = plan
  const fact = (name: 'when' | 'next' | 'folder' | 'unasked' | 'limits', ...lines: string[]): Fact => ({
    label: t(`routines.facts.${name}`),
    lines,
  })
  const timing = fact('when', t(schedule ? 'routines.facts.repeats' : 'routines.facts.once', { when, timezone }))
  const coming =
    schedule && next.length > 0 ? [fact('next', ...next.map((time) => zonedTimeText(time, timezone, language)))] : []
  if (!prompt) return [timing, ...coming]
  // What is granted comes before the dates, so that a small window shows it.
  return [
    timing,
    fact('folder', folder ?? t('routines.facts.noFolder')),
    fact(
      'unasked',
      ...allow.map((group) => t(`routines.allow.${group}`)),
      ...plan.paths.map((path) => t('routines.allow.path', { path })),
      t('routines.allow.usual'),
    ),
    fact('limits', t('routines.facts.budget', { steps: maxSteps, tokens: maxTokens })),
    ...coming,
  ]
}

/** What a proposal's approval would not do, or do unexpectedly. */
export function caveatOf(t: TFunction, { state, plan }: ProposedRoutine): string | undefined {
  if (state === 'on') return plan.at !== undefined && plan.at <= Date.now() ? t('routines.caveats.late') : undefined
  return state === 'broken' ? undefined : t(`routines.caveats.${state}`)
}

export const outcomeText = (t: TFunction, { outcome, isAsking }: RoutineRun): string =>
  t(`routines.outcomes.${isAsking ? 'asking' : outcome}`)
