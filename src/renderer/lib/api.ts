import { useEffect, useEffectEvent } from 'react'
import { createClient } from '../../shared/contract/client.ts'
import type { Bridge, DesktopEvents, desktopMethods } from '../../shared/contract/desktop.ts'
import type { Api, Events } from '../../shared/contract/index.ts'
import type { Client } from '../../shared/contract/method.ts'
import { unwrap } from '../../shared/errors.ts'

export type WindowEvents = Events & DesktopEvents
export type EventName = keyof WindowEvents

export const bridge: Bridge = (window as unknown as { prentice: Bridge }).prentice

/** The contract. A failed call throws a `PrenticeError`. */
export const api = createClient<Api & { desktop: Client<typeof desktopMethods> }>(async (domain, name, input) =>
  unwrap(await bridge.call(domain, name, input)),
)

// One subscription for the page, since each crossing of the bridge copies the event.
const events = new EventTarget()
bridge.onEvent(({ type, payload }) => events.dispatchEvent(Object.assign(new Event(type), { payload })))

/** Returns the function that stops listening. */
export function onEvent<Name extends EventName>(
  name: Name,
  listener: (payload: WindowEvents[Name]) => void,
): () => void {
  const hear = (event: Event): void => listener((event as Event & { payload: WindowEvents[Name] }).payload)
  events.addEventListener(name, hear)
  return () => events.removeEventListener(name, hear)
}

export function useEvent<Name extends EventName>(name: Name, listener: (payload: WindowEvents[Name]) => void): void {
  const hear = useEffectEvent(listener)
  useEffect(() => onEvent(name, (payload) => hear(payload)), [name])
}
