export type Call = (domain: string, name: string, input: unknown) => Promise<unknown>

/** Turns `client.chats.send(input)` into `call('chats', 'send', input)`. */
export function createClient<Shape extends object>(call: Call): Shape {
  return byName((domain) => byName((name) => (input: unknown) => call(domain, name, input))) as Shape
}

function byName(make: (name: string) => unknown): object {
  const made = new Map<string, unknown>()
  return new Proxy(made, {
    get(_, name) {
      // Without this, awaiting a client would call a method named `then`.
      if (typeof name !== 'string' || name === 'then') return undefined
      if (!made.has(name)) made.set(name, make(name))
      return made.get(name)
    },
  })
}
