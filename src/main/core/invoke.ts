import type { Caller, Handlers, Methods } from '../../shared/contract/method.ts'
import { fail } from '../../shared/errors.ts'
import { problemsOf } from '../text/schema-problems.ts'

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
  const parsed = declared.input.safeParse(input)
  if (!parsed.success) throw fail('invalid', 'common.errors.badInput', { method, problems: problemsOf(parsed.error) })
  return handler(parsed.data, caller)
}
