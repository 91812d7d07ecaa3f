import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { APIError } from 'openai/core/error'

/** How long a server gets, after its last event, to end the response, which lets the next request reuse the connection. */
const CLOSING_MS = 100

export interface Listener {
  /** Ends the stream quietly: the caller knows why. */
  signal: AbortSignal
  onEvent(): void
  hangUp(): void
}

/** The JSON of each server-sent event. The client's own reader takes longer than all else between two requests. */
export async function* eventsOf(
  { body, headers }: Response,
  { signal, onEvent, hangUp }: Listener,
): AsyncIterable<never> {
  const arrived: EventSourceMessage[] = []
  const parser = createParser({ onEvent: (event) => arrived.push(event) })
  const decoder = new TextDecoder()
  let closing: NodeJS.Timeout | undefined

  function* eventsIn(text: string): Iterable<never> {
    parser.feed(text)
    for (const { event, data } of arrived.splice(0)) {
      if (data.startsWith('[DONE]')) closing ??= setTimeout(hangUp, CLOSING_MS)
      if (closing || !data) continue
      const value = JSON.parse(data)
      if (event === 'error' || value?.error) throw new APIError(undefined, value?.error ?? value, undefined, headers)
      onEvent()
      yield value as never
    }
  }

  try {
    for await (const bytes of body ?? []) yield* eventsIn(decoder.decode(bytes, { stream: true }))
    // Some servers leave out the blank line after the last event.
    yield* eventsIn('\n\n')
  } catch (error) {
    if (!closing && !signal.aborted) throw error
  } finally {
    clearTimeout(closing)
  }
}
