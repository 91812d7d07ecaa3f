import { useEffect, useEffectEvent, useState } from 'react'
import { type Failure, type Outcome, outcomeOf } from '../../shared/errors.ts'
import { type EventName, onEvent } from './api.ts'

export interface Query<Value> {
  /** The latest reply. While a new input loads, this is still the previous one, so nothing flickers. */
  data: Value | undefined
  failure: Failure | undefined
  /** Whether the reply is for an earlier input, or there is none yet. */
  loading: boolean
  reload(): void
}

/**
 * Keeps the reply to a contract method fresh: `useQuery(api.skills.list, { query }, ['skills.changed'])`.
 * It asks again when the input changes, on those events, and when another process writes.
 */
export function useQuery<Input, Value>(
  method: (input: Input) => Promise<Value>,
  input: NoInfer<Input>,
  refreshOn: readonly EventName[] = [],
): Query<Value> {
  const key = JSON.stringify([input])
  const eventNames = ['system.changedElsewhere', ...refreshOn].join()
  const [reloads, setReloads] = useState(0)
  const [reply, setReply] = useState<{ key: string; outcome: Outcome<Value> }>()
  const ask = useEffectEvent(() => outcomeOf(() => method(input)))

  useEffect(() => {
    let wanted = true
    let asking = false
    let askAgain = false
    // A burst of events costs one more request, not one each.
    async function refresh(): Promise<void> {
      askAgain = true
      if (asking) return
      asking = true
      while (askAgain && wanted) {
        askAgain = false
        const outcome = await ask()
        if (wanted) setReply({ key, outcome })
      }
      asking = false
    }
    void refresh()
    const stops = eventNames.split(',').map((name) => onEvent(name as EventName, () => void refresh()))
    return () => {
      wanted = false
      for (const stop of stops) stop()
    }
  }, [method, key, eventNames, reloads])

  return {
    data: reply?.outcome.ok ? reply.outcome.value : undefined,
    failure: reply && !reply.outcome.ok ? reply.outcome.failure : undefined,
    loading: reply?.key !== key,
    reload: () => setReloads((count) => count + 1),
  }
}
