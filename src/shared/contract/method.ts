import type { z } from 'zod'

/** The owner is at the window or the CLI, or holds an owner token. `agent` is the model or its shell. */
export type Role = 'owner' | 'member' | 'agent'

export interface Caller {
  role: Role
  via: 'window' | 'cli' | 'http' | 'library'
}

export interface Method<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input
  /** Who may call it besides the owner. */
  alsoFor: readonly Role[]
  /** Never set: it only carries the reply's type. */
  output?: Output
}

/**
 * Declares a method as `method(() => z.object({ id: z.string() })).returns<Chat>()`. The schema is built at the first
 * call, since a process uses few of the methods.
 */
export function method<Input extends z.ZodType>(
  build: () => Input,
  alsoFor: readonly Role[] = [],
): { returns<Output>(): Method<Input, Output> } {
  let input: Input | undefined
  return {
    returns: () => ({
      get input() {
        return (input ??= build())
      },
      alsoFor,
    }),
  }
}

export type Methods = Record<string, Method>

type OutputOf<Declared> = Declared extends Method<z.ZodType, infer Output> ? Output : never

/** What the core implements for one domain. */
export type Handlers<Domain extends Methods> = {
  [Name in keyof Domain]: (
    input: z.output<Domain[Name]['input']>,
    caller: Caller,
  ) => OutputOf<Domain[Name]> | Promise<OutputOf<Domain[Name]>>
}

/** What callers see of one domain. */
export type Client<Domain extends Methods> = {
  [Name in keyof Domain]: (input: z.input<Domain[Name]['input']>) => Promise<OutputOf<Domain[Name]>>
}
