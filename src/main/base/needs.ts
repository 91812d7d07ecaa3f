import type { Runtime } from './runtime.ts'

// A part's `deps.ts` lists its needs in one object. Its keys are what the part is handed, and its type is the part's.

/** A placeholder that only carries a type. */
export const need = <Value>(): Value => undefined as Value

export function fromRuntime<Name extends keyof Runtime>(...names: Name[]): Pick<Runtime, Name> {
  return Object.fromEntries(names.map((name) => [name, need()])) as Pick<Runtime, Name>
}

/** Takes each need from `source`. It does so through getters, so that handing a part on does not make it. */
export function supply<Needs extends object>(needs: Needs, source: NoInfer<Needs>): Needs {
  const getters = Object.keys(needs).map((name) => [name, { get: () => source[name as keyof Needs] }])
  return Object.defineProperties({} as Needs, Object.fromEntries(getters))
}
