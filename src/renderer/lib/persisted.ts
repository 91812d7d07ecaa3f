import { create, type StoreApi, type UseBoundStore } from 'zustand'
import { persist } from 'zustand/middleware'

/** A store that is kept in `localStorage` under `name`, and so outlives a restart. */
export function createPersisted<State>(name: string, initial: State): UseBoundStore<StoreApi<State>> {
  return create<State>()(persist(() => initial, { name }))
}
