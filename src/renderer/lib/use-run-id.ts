import { useEffect, useState } from 'react'

/** An id for work that is cancelled when the dialog that started it closes. */
export function useRunId(cancel: (run: { runId: string }) => Promise<void>): string {
  const [runId] = useState(() => crypto.randomUUID())
  useEffect(() => () => void cancel({ runId }), [cancel, runId])
  return runId
}
