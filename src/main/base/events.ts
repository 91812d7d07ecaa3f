import type { AppEvent, Events } from '../../shared/contract/index.ts'

export interface EventBus {
  /** Never throws: a listener's failure must not fail the work that the event reports. */
  emit<Type extends keyof Events>(type: Type, payload: Events[Type]): void
  /** Returns the function that stops listening. If the listener throws or rejects, that goes to the log. */
  on<Type extends keyof Events>(type: Type, listener: (payload: Events[Type]) => unknown): () => void
  onAny(listener: (event: AppEvent) => unknown): () => void
}

/** Wraps a listener so that its failure, thrown or as a rejected promise, goes to `report` and not to its caller. */
export function isolated<Value>(
  listener: (value: Value) => unknown,
  report: (error: unknown, value: Value) => void,
): (value: Value) => void {
  return (value) => {
    try {
      const result = listener(value)
      if (result) Promise.resolve(result).catch((error: unknown) => report(error, value))
    } catch (error) {
      report(error, value)
    }
  }
}

export function createEventBus(report: (type: keyof Events, error: unknown) => void): EventBus {
  // Replaced, never changed, so that a listener which subscribes during an event does not hear that same event.
  let listeners: ((event: AppEvent) => void)[] = []
  const onAny: EventBus['onAny'] = (listener) => {
    const hear = isolated(listener, (error, { type }) => report(type, error))
    listeners = [...listeners, hear]
    return () => void (listeners = listeners.filter((other) => other !== hear))
  }
  return {
    emit(type, payload) {
      for (const hear of listeners) if (listeners.includes(hear)) hear({ type, payload } as AppEvent)
    },
    on: (type, listener) => onAny((event) => event.type === type && listener(event.payload as Events[typeof type])),
    onAny,
  }
}
