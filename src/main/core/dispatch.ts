import type { Call } from '../../shared/contract/client.ts'
import type { Contract, Domain } from '../../shared/contract/index.ts'
import type { Caller, Handlers, Methods } from '../../shared/contract/method.ts'
import { PrenticeError } from '../../shared/errors.ts'
import type { Core } from './core.ts'
import { invoke, type LoadedDomain } from './invoke.ts'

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

/** The one door into the core, for every interface. */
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
    try {
      return await invoke(await load(domain), { domain, name, input, caller })
    } catch (error) {
      if (!(error instanceof PrenticeError)) core.log.error(`${domain}.${name} failed`, error)
      throw error
    }
  }
}
