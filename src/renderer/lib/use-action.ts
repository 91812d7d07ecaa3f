import { useState } from 'react'
import { type Failure, failureOf } from '../../shared/errors.ts'
import { say } from '../../shared/i18n/phrase.ts'
import { toast } from '../ui/toast.tsx'
import { translator } from './language.ts'

/** Runs work that the user asked for, and shows its failure as a toast. */
export async function attempt<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await work()
  } catch (error) {
    toast(say(translator, failureOf(error)), { tone: 'danger' })
    return undefined
  }
}

export interface Action {
  run(work: () => Promise<unknown>): Promise<void>
  busy: boolean
  failure: Failure | undefined
}

/** Like `attempt`, for a form or dialog that shows its own progress and failure. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; failure?: Failure }>({ busy: false })
  return {
    busy: state.busy,
    failure: state.failure,
    async run(work) {
      setState({ busy: true })
      try {
        await work()
        setState({ busy: false })
      } catch (error) {
        setState({ busy: false, failure: failureOf(error) })
      }
    },
  }
}
