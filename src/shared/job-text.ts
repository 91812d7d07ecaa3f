import type { TFunction } from 'i18next'
import type { JobSummary } from './contract/jobs.ts'

export function jobState(t: TFunction, { failure }: JobSummary): string {
  if (!failure) return t('jobs.running')
  return failure.exitCode === undefined ? t('jobs.failed') : t('jobs.failedWith', { code: failure.exitCode })
}

/** Such as "1. npm run dev (Running) http://localhost:3000/". */
export function jobLine(t: TFunction, job: JobSummary): string {
  return [`${job.number}.`, job.command.replaceAll(/\s+/g, ' '), `(${jobState(t, job)})`, ...job.links].join(' ')
}
