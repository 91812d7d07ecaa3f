import type { AppEvent, Events } from '../../shared/contract/index.ts'

export interface EventBus {
  emit<Type extends keyof Events>(type: Type, payload: Events[Type]): void
  /** Returns the function that stops listening. */
  on<Type extends keyof Events>(type: Type, listener: (payload: Events[Type]) => void): () => void
  onAny(listener: (event: AppEvent) => void): () => void
}

export function createEventBus(): EventBus {
  const listeners = new Set<(event: AppEvent) => void>()
  const onAny: EventBus['onAny'] = (listener) => {
    listeners.add(listener)
    return () => listeners.delete(listener)
  }
  return {
    emit(type, payload) {
      for (const listener of listeners) listener({ type, payload } as AppEvent)
    },
    on: (type, listener) =>
      onAny((event) => {
        if (event.type === type) listener(event.payload as Events[typeof type])
      }),
    onAny,
  }
}
