import { useCallback, useEffect, useEffectEvent, useRef, useSyncExternalStore } from 'react'

export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  { capture = false }: EventListenerOptions = {},
): void {
  const latest = useEffectEvent(listener)
  useEffect(() => {
    const handle = (event: WindowEventMap[Type]): void => latest(event)
    window.addEventListener(type, handle, capture)
    return () => window.removeEventListener(type, handle, capture)
  }, [type, capture])
}

/** A number that depends on the time. It is read again at every render, and every `intervalMs`. */
export function useClock(intervalMs: number, read: () => number): number {
  const subscribe = useCallback(
    (tick: () => void) => {
      const timer = setInterval(tick, intervalMs)
      return () => clearInterval(timer)
    },
    [intervalMs],
  )
  return useSyncExternalStore(subscribe, read)
}

/** For work that may end after its component has gone. */
export function useIsMounted(): () => boolean {
  const isMounted = useRef(true)
  useEffect(() => {
    isMounted.current = true
    return () => void (isMounted.current = false)
  }, [])
  return () => isMounted.current
}
