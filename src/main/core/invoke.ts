import type { Caller, Handlers, Methods } from '../../shared/contract/method.ts'
import { fail } from '../../shared/errors.ts'
import { checked } from '../text/schema-problems.ts'

export interface LoadedDomain {
  methods: Methods
  handlers: Handlers<Methods>
}

export interface Invocation {
  domain: string
  name: string
  input: unknown
  caller: Caller
}

/** Calls a handler, after checking the method, the caller's role and the input. */
export async function invoke(
  found: LoadedDomain | undefined,
  { domain, name, input, caller }: Invocation,
): Promise<unknown> {
  const method = `${domain}.${name}`
  const declared = found && Object.hasOwn(found.methods, name) ? found.methods[name] : undefined
  const handler = found?.handlers[name]
  if (!declared || !handler) throw fail('not-found', 'common.errors.unknownMethod', { method })
  if (caller.role !== 'owner' && !declared.alsoFor.includes(caller.role))
    throw fail('forbidden', 'common.errors.ownerOnly')
  const invalid = (problems: string): Error => fail('invalid', 'common.errors.badInput', { method, problems })
  return handler(checked(declared.input, input, invalid), caller)
}
