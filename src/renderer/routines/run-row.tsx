import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { RoutineRun, RunOutcome } from '../../shared/contract/routines.ts'
import { costOf } from '../../shared/evidence-text.ts'
import { outcomeText } from '../../shared/routine-text.ts'
import { showInChat } from '../agent/labels.tsx'
import { QuestionCard } from '../chat/question.tsx'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Row, Spacer } from '../ui/layout.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { Badge, Spinner, type Tone } from '../ui/status.tsx'
import styles from './routines.module.css'

const TONES: Record<RunOutcome, Tone> = {
  running: 'accent',
  done: 'success',
  quiet: 'neutral',
  stopped: 'neutral',
  interrupted: 'warning',
  unanswered: 'warning',
  limit: 'warning',
  failed: 'danger',
}

export function RunRow({ run, inDialog }: { run: RoutineRun; inDialog?: boolean }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const { id: runId, outcome, trigger, startedAt, usage, chatId, text, cause, isAsking } = run
  const notes = [trigger !== 'schedule' && t(`routines.screen.triggers.${trigger}`), usage && costOf(t, [usage])]
  return (
    <div className={styles.run}>
      <Row>
        <Badge tone={isAsking ? 'warning' : TONES[outcome]}>{outcomeText(t, run)}</Badge>
        {outcome === 'running' && !isAsking && <Spinner size={12} />}
        <small className="muted truncate">
          <RelativeTime time={startedAt} />
          {notes.map((note) => note && ` · ${note}`)}
        </small>
        <Spacer />
        {outcome === 'running' && (
          <Button small variant="quiet" onClick={() => attempt(() => api.routines.stop({ runId }))}>
            {t('common.stop')}
          </Button>
        )}
        {!inDialog && (
          <Button
            small
            variant={isAsking && !run.question ? 'primary' : 'quiet'}
            onClick={() => showInChat({ chatId })}
          >
            {t('agent.openChat')}
          </Button>
        )}
      </Row>
      {(text || cause) && <p>{cause ? say(cause) : text}</p>}
    </div>
  )
}

/** The question of a trial, or of a run in another process. */
export function RunQuestion({ run: { id: runId, question } }: { run: RoutineRun }): ReactNode {
  if (!question) return null
  return (
    <QuestionCard
      key={question.id}
      question={question}
      onAnswer={(answer) => api.routines.answer({ runId, questionId: question.id, answer })}
    />
  )
}
