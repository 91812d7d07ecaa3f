import type { Call } from '../../shared/contract/client.ts'
import type { Contract, Domain } from '../../shared/contract/index.ts'
import type { Caller, Handlers, Methods } from '../../shared/contract/method.ts'
import { fail, PrenticeError } from '../../shared/errors.ts'
import { problemsOf } from '../text/schema-problems.ts'
import type { Core } from './core.ts'

/** What each domain's `handlers.ts` exports. */
interface DomainModule<Declared extends Methods> {
  methods: Declared
  createHandlers(core: Core): Handlers<Declared>
}

// Loaded on first call, so that a command parses only the domains it uses.
const DOMAINS: { [Name in Domain]: () => Promise<DomainModule<Contract[Name]>> } = {
  agents: () => import('../agents/handlers.ts'),
  chats: () => import('../chat/handlers.ts'),
  evidence: () => import('../evidence/handlers.ts'),
  models: () => import('../models/handlers.ts'),
  settings: () => import('../settings/handlers.ts'),
  skills: () => import('../skills/handlers.ts'),
  system: () => import('../system/handlers.ts'),
  tools: () => import('../tools/handlers.ts'),
}

interface LoadedDomain {
  methods: Methods
  handlers: Handlers<Methods>
}

/** The one door into the core: it checks the method, the caller's role and the input, for every interface. */
export function createDispatcher(core: Core): (caller: Caller) => Call {
  const loaded = new Map<string, Promise<LoadedDomain>>()

  function load(domain: string): Promise<LoadedDomain> | undefined {
    if (!loaded.has(domain) && Object.hasOwn(DOMAINS, domain)) {
      const importing = DOMAINS[domain as Domain]() as Promise<DomainModule<Methods>>
      loaded.set(
        domain,
        importing.then(({ methods, createHandlers }) => ({ methods, handlers: createHandlers(core) })),
      )
    }
    return loaded.get(domain)
  }

  return (caller) => async (domain, name, input) => {
    const method = `${domain}.${name}`
    const found = await load(domain)
    const declared = found && Object.hasOwn(found.methods, name) ? found.methods[name] : undefined
    const handler = found?.handlers[name]
    if (!declared || !handler) throw fail('not-found', 'common.errors.unknownMethod', { method })
    if (caller.role !== 'owner' && !declared.alsoFor.includes(caller.role)) {
      throw fail('forbidden', 'common.errors.ownerOnly')
    }
    const parsed = declared.input.safeParse(input)
    if (!parsed.success) throw fail('invalid', 'common.errors.badInput', { method, problems: problemsOf(parsed.error) })
    try {
      return await handler(parsed.data, caller)
    } catch (error) {
      if (!(error instanceof PrenticeError)) core.log.error(`${method} failed`, error)
      throw error
    }
  }
}
