import { useEffect, useEffectEvent } from 'react'

const POLL_MS = 700

/** Runs now and then for as long as the window shows. Unlike a watcher, this works on every kind of disk. */
export function usePoll(poll: () => unknown): void {
  const run = useEffectEvent(poll)
  useEffect(() => {
    const timer = setInterval(() => document.hidden || run(), POLL_MS)
    return () => clearInterval(timer)
  }, [])
}
