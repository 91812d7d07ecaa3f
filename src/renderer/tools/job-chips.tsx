import { CircleAlert, CircleStop, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { JobSummary } from '../../shared/contract/jobs.ts'
import { jobState } from '../../shared/job-text.ts'
import { api } from '../lib/api.ts'
import { useAction } from '../lib/use-action.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import styles from './job-chips.module.css'

/** Above the composer: what the chat runs in the background. */
export function JobChips({ chatId }: { chatId: string }): ReactNode {
  const { t } = useTranslation()
  const { data: jobs } = useQuery(api.tools.jobs, { chatId }, ['tools.jobsChanged'])
  if (!jobs?.length) return null
  return (
    <ul className={styles.chips} data-can-wait aria-label={t('jobs.label')}>
      {jobs.map((job) => (
        <JobChip key={job.number} chatId={chatId} job={job} />
      ))}
    </ul>
  )
}

function JobChip({ chatId, job }: { chatId: string; job: JobSummary }): ReactNode {
  const { t } = useTranslation()
  const { number, command, links, failure } = job
  const stopping = useAction()
  const stop = (): unknown => stopping.run(() => api.tools.stopJob({ chatId, number }))
  const state = jobState(t, job)
  return (
    <li className={styles.chip}>
      {failure ? <CircleAlert size={13} aria-hidden /> : <span className={styles.dot} role="img" aria-label={state} />}
      <code className="truncate" title={command}>
        {command}
      </code>
      {links.map((link) => (
        <a key={link} href={link} title={link} target="_blank" rel="noreferrer">
          {new URL(link).host}
        </a>
      ))}
      {failure ? (
        <>
          <span className={styles.failure} role="status" title={failure.lastLines}>
            {state}
          </span>
          <IconButton small icon={X} label={t('jobs.dismiss')} onClick={stop} />
        </>
      ) : (
        <Button
          small
          variant="quiet"
          icon={CircleStop}
          busy={stopping.busy}
          aria-label={t('jobs.stopNamed', { command })}
          onClick={stop}
        >
          {t('jobs.stop')}
        </Button>
      )}
    </li>
  )
}
