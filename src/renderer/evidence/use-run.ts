import { useEffect, useState } from 'react'
import { type Failure, outcomeOf } from '../../shared/errors.ts'
import { api, useEvent, type WindowEvents } from '../lib/api.ts'

interface RunState<Value> {
  /** Set while it runs. */
  runId?: string
  progress?: WindowEvents['evidence.progress']
  trial?: WindowEvents['evidence.trial']['trial']
  value?: Value
  failure?: Failure
}

export interface Run<Value> extends RunState<Value> {
  start(work: (runId: string) => Promise<Value>): void
  cancel(): void
}

/** Follows work that asks the model. It is cancelled as soon as nobody is looking, so that it costs no more. */
export function useRun<Value>(): Run<Value> {
  const [state, setState] = useState<RunState<Value>>({})
  const { runId } = state
  const update = (id: string, change: RunState<Value>): void =>
    setState((now) => (now.runId === id ? { ...now, ...change } : now))
  useEvent('evidence.progress', (progress) => update(progress.runId, { progress }))
  useEvent('evidence.trial', (event) => update(event.runId, { trial: event.trial }))
  useEffect(() => (runId ? () => void api.evidence.cancel({ runId }) : undefined), [runId])
  return {
    ...state,
    start(work) {
      const id = crypto.randomUUID()
      setState({ runId: id })
      void outcomeOf(() => work(id)).then((outcome) =>
        update(id, { runId: undefined, ...(outcome.ok ? { value: outcome.value } : { failure: outcome.failure }) }),
      )
    },
    cancel: () => setState({}),
  }
}
