import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useClock } from '../lib/hooks.ts'

const MINUTE = 60_000
const UNITS = [
  ['day', 24 * 60 * MINUTE],
  ['hour', 60 * MINUTE],
  ['minute', MINUTE],
] as const
const DATE_FROM = 14 * 24 * 60 * MINUTE

/** "5 minutes ago", or the date once that is easier to read. */
export function RelativeTime({ time, className }: { time: string | number; className?: string }): ReactNode {
  const { t, i18n } = useTranslation()
  const date = new Date(time)
  const age = useClock(MINUTE, () => Math.floor((Date.now() - date.getTime()) / MINUTE)) * MINUTE
  const unit = UNITS.find(([, length]) => age >= length)
  // i18next keeps its Intl formatters, which are slow to make.
  const format = (value: unknown, how: string): string =>
    i18n.services.formatter?.format(value, how, i18n.language, {}) ?? ''
  const recent = unit ? format(-Math.floor(age / unit[1]), `relativetime(${unit[0]})`) : t('shell.justNow')
  return (
    <time
      className={className}
      dateTime={date.toISOString()}
      title={format(date, 'datetime(dateStyle: long; timeStyle: short)')}
    >
      {age >= DATE_FROM ? format(date, 'datetime(dateStyle: medium)') : recent}
    </time>
  )
}
